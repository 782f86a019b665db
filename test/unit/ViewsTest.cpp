// Filters and views of random call trees, against the same taken stack by
// stack.

#include "analysis/filter/Filter.h"
#include "analysis/totals/Labels.h"
#include "analysis/totals/Lookup.h"
#include "analysis/totals/Ranks.h"
#include "analysis/totals/Search.h"
#include "analysis/totals/Stalls.h"
#include "analysis/tree/TreeTrim.h"
#include "names/ShortNames.h"
#include "profile/Preorder.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <numeric>

using namespace footfall;
using namespace footfall::analysis;

namespace {

constexpr Index NumFunctions = 5, NumRanks = 3;
using Stack = std::vector<Index>;
using Stacks = std::map<Stack, uint64_t>;

Profile withFunctions(const std::vector<std::string> &Names) {
  Profile P;
  for (const std::string &Name : Names)
    P.Functions.push_back({"s" + std::to_string(P.Functions.size()), Name});
  return P;
}

Profile anyProfile() {
  Profile P = withFunctions({"f0", "f1", "f2", "f3", "f4"});
  for (Index I = 0; I != NumRanks; ++I) {
    P.Sets.push_back({.Run = {.Rank = I, .Lineage = {{I, 0}}}});
    P.Threads.push_back({I, I, 1, "thread", /*OutsideNs=*/1});
    P.Contexts.push_back({None, None, I});
  }
  profile::ValueTable Own;
  for (int Left = *rc::gen::inRange(0, 40); Left; --Left) {
    auto Parent =
        *rc::gen::resize(100, rc::gen::inRange<Index>(0, P.Contexts.size()));
    P.Contexts.push_back({.Parent = Parent,
                          .Function = *rc::gen::resize(
                              100, rc::gen::inRange<Index>(0, NumFunctions)),
                          .Thread = P.Contexts[Parent].Thread});
    Own.add(P.Contexts.size() - 1,
            Values{{metric::Calls, 1},
                   {metric::Time, *rc::gen::inRange<uint64_t>(1, 1000)}});
  }
  profile::putInPreorder(P, std::move(Own));
  P.Metrics[metric::Time].IsPresent = true;
  return P;
}

/// Innermost first.
Stacks stacksOf(const Profile &P) {
  Stacks Result;
  for (auto [I, C] : llvm::enumerate(P.Contexts)) {
    Stack Path;
    for (const profile::Context *Up = &C; Up->Parent != None;
         Up = &P.Contexts[Up->Parent])
      Path.push_back(Up->Function);
    if (uint64_t Ns = P.self(I)[metric::Time])
      Result[Path] += Ns;
  }
  return Result;
}

std::vector<std::string> anyNames() {
  return *rc::gen::resize(
      2, rc::gen::container<std::vector<std::string>>(
             rc::gen::element<std::string>("f0", "f1", "f2", "f3")));
}

RC_GTEST_PROP(Filters, ActOnEachStack, ()) {
  Profile P = anyProfile();
  Filters Wanted{.Focus = anyNames(),
                 .Ignore = anyNames(),
                 .Narrow = anyNames(),
                 .Hide = anyNames()};
  auto IsIn = [&](const std::vector<std::string> &Names) {
    return [&](Index F) { return llvm::is_contained(Names, P.nameOf(F)); };
  };
  Stacks Expected;
  for (const auto &[Whole, Ns] : stacksOf(P)) {
    Stack Path = Whole;
    if ((!Wanted.Focus.empty() && llvm::none_of(Path, IsIn(Wanted.Focus))) ||
        llvm::any_of(Wanted.Narrow,
                     [&](const std::string &Name) {
                       return llvm::none_of(Path, IsIn({Name}));
                     }) ||
        llvm::any_of(Path, IsIn(Wanted.Ignore)))
      continue;
    llvm::erase_if(Path, IsIn(Wanted.Hide));
    if (!Path.empty())
      Expected[Path] += Ns;
  }

  Profile Part = llvm::cantFail(applyFilters(P, Wanted));
  RC_ASSERT(stacksOf(Part) == Expected);
  Flat Figures = flatten(Part);
  for (Index F = 0; F != NumFunctions; ++F) {
    uint64_t Total = 0;
    for (const auto &[Path, Ns] : Expected)
      Total += llvm::is_contained(Path, F) ? Ns : 0;
    RC_ASSERT(Figures.Rows[F].Total[metric::Time] == Total);
  }
  RC_ASSERT(Figures.Total[metric::Time] +
                Part.LeftOut.value_or(Values())[metric::Time] ==
            flatten(P).Total[metric::Time]);
}

/// Each node's self time, by its path to the root.
Stacks pathsOf(const Profile &P, CallTree::Shape Form) {
  CallTree Tree(P, Form);
  Stacks Result;
  for (const TreeRow &Row : trimTree(Tree, {metric::Time}, SIZE_MAX).Rows) {
    Stack Path;
    for (Index Up = Row.Node; Up; Up = Tree[Up].Parent)
      Path.push_back(Tree[Up].Function);
    RC_ASSERT(Result.emplace(Path, Tree.figuresOf(Row.Node).Self[metric::Time])
                  .second);
  }
  return Result;
}

RC_GTEST_PROP(Trees, HaveEveryStackFromEitherEnd, ()) {
  Profile P = anyProfile();
  RC_ASSERT(pathsOf(P, CallTree::TopDown) == stacksOf(P));
  Stacks Endings;
  for (const auto &[Path, Ns] : stacksOf(P))
    for (auto End = Path.rbegin(); End != Path.rend(); ++End)
      Endings[{End, Path.rend()}] += Ns;
  RC_ASSERT(pathsOf(P, CallTree::BottomUp) == Endings);
}

RC_GTEST_PROP(Ranks, SpreadIsThatOfEachRankAlone, ()) {
  Profile P = anyProfile();
  std::vector<Flat> Alone;
  for (Index Rank = 0; Rank != NumRanks; ++Rank)
    Alone.push_back(flatten(
        llvm::cantFail(applyFilters(P, {.Ranks = {std::to_string(Rank)}}))));
  RankSpreads Job = spreadOverRanks(P, {metric::Time, Extent::Total});
  RC_ASSERT(Job.Functions.size() ==
            flatten(P).sorted(P, {metric::Time}).size());
  for (const Spread &S : Job.Functions) {
    std::vector<uint64_t> Ns;
    Ns.reserve(NumRanks);
    for (const Flat &Figures : Alone)
      Ns.push_back(Figures.Rows[S.Function].Total[metric::Time]);
    RC_ASSERT(S.Min == *llvm::min_element(Ns) && S.Min == Ns[S.MinAt]);
    RC_ASSERT(S.Max == *llvm::max_element(Ns) && S.Max == Ns[S.MaxAt]);
    RC_ASSERT(S.Mean == std::accumulate(Ns.begin(), Ns.end(), 0.0) / NumRanks);
  }
}

RC_GTEST_PROP(Levels, AreThoseOfTheSetThatHasMost, ()) {
  Profile P = anyProfile();
  P.Metrics[metric::Time].IsLevel = true;
  uint64_t Most = 0;
  for (Index Top = 0; Top != P.Contexts.size(); Top = P.Contexts[Top].End) {
    uint64_t Own = P.total(Top)[metric::Time];
    Most = std::max(Most, Own);
    Filters One{.Ranks = {std::to_string(P.Contexts[Top].Thread)}};
    RC_ASSERT(llvm::cantFail(applyFilters(P, One)).whole()[metric::Time] ==
              Own);
  }
  RC_ASSERT(wouldChange(P, {}));
  Profile All = llvm::cantFail(applyFilters(P, {}));
  RC_ASSERT(All.whole()[metric::Time] == Most);
  RC_ASSERT(All.whole()[metric::Calls] == P.whole()[metric::Calls]);
}

TEST(Labels, AreAsShortAsTellsFunctionsApartAndFindThem) {
  const std::pair<std::string, std::string> Cases[] = {
      {"only(int, char)", "only"},
      {"twice(int)", "twice(int)"},
      {"twice(int) const", "twice(int) const"},
      {"(anonymous namespace)::Box<int>::get()", "Box<int>::get"},
      {"void fill<std::vector<long, std::allocator<long>>>(long)", "fill<...>"},
      {"void fill<int>(int)", "fill<int>"},
      {"put(std::__cxx11::list<int, std::allocator<int>>&)",
       "put(std::list<...>&)"},
      {"put(std::map<int, long, std::less<int>>&)", "put(std::map<...>&)"},
      {"Tree<Left<unsigned long, long>>::operator<(int)",
       "Tree<Left<...>>::operator<"},
      {"Tree<Right<unsigned long, long>>::operator<(int)",
       "Tree<Right<...>>::operator<"},
      {"ledger.post", "ledger.post"}};
  std::vector<std::string> Names, Labels;
  for (const auto &[Name, Label] : Cases) {
    Names.push_back(Name);
    Labels.push_back(Label);
  }
  Profile P = withFunctions(Names);
  EXPECT_EQ(chooseLabels(P, {}), Labels);
  for (Index I = 0; I != Labels.size(); ++I) {
    EXPECT_EQ(
        llvm::expectedToOptional(findOneFunction(P, flatten(P), Labels[I])), I)
        << Labels[I];
    EXPECT_EQ(findFunctions(P, selectorOf(P, I)), Stack{I});
    EXPECT_TRUE(Search(Labels[I]).matches(P.Functions[I])) << Labels[I];
    for (size_t Width = 8; Width != 60; ++Width)
      EXPECT_TRUE(Search(fitName(Labels[I], Width)).matches(P.Functions[I]))
          << fitName(Labels[I], Width);
  }
}

TEST(Stalls, NeedTimeFarBeyondTheCycles) {
  Profile P = withFunctions({"f"});
  P.Functions[0].HasCycles = true;
  MetricId Ready =
      P.Metrics.add({.Name = footfall::profile::Runnable, .IsOfWaits = true});
  for (Metric &M : P.Metrics)
    M.IsPresent = true;
  // Running, waiting, samples, cycles and runnable.
  auto Of = [&](std::array<uint64_t, 5> Self, uint64_t Calls = 1) {
    return activityOf(P, 0,
                      {{{metric::Time, Self[0] + Self[1]},
                        {metric::Running, Self[0]},
                        {metric::Waiting, Self[1]},
                        {metric::Samples, Self[2]},
                        {metric::Cycles, Self[3]},
                        {Ready, Self[4]},
                        {metric::Calls, Calls}}});
  };
  constexpr uint64_t Million = 1000000;
  EXPECT_EQ(Of({Million, 0, 100, Million}), Activity::Computing);
  EXPECT_EQ(Of({20 * Million, 0, 100, Million}), Activity::Stalled);
  EXPECT_EQ(Of({Million, 20 * Million, 100, Million}), Activity::Waiting);
  EXPECT_EQ(Of({20 * Million, 30 * Million, 100, Million}), Activity::Waiting);
  EXPECT_EQ(Of({20 * Million, 30 * Million, 100, Million, 30 * Million}),
            Activity::Stalled);
  EXPECT_EQ(Of({20 * Million, 0, 3, Million}), Activity::Computing);
  EXPECT_EQ(Of({5 * Million, 0, 100, Million}, Million), Activity::Computing);
}

} // namespace
