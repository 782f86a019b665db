// The edge solver and the line counter, on graphs whose true counts are known
// because the test walked them.

#include "profile/FlowSolver.h"
#include "profile/LineCounts.h"

#include "llvm/ADT/IntEqClasses.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <numeric>

using namespace footfall;
using file::EdgeKind;
using file::EdgeSource;
using profile::FlowSolver;

namespace {

struct Flow {
  std::vector<trace::Edge> Edges;
  std::vector<uint64_t> Counts;
};

/// A random walk from the outside and back, with some edges that it never took.
/// Counters go on the edges off a random spanning forest.
Flow randomFlow() {
  auto NumVertices = *rc::gen::inRange<uint32_t>(2, 30);
  auto Vertex = rc::gen::inRange<uint32_t>(0, NumVertices);
  auto Walk = *rc::gen::container<std::vector<uint32_t>>(Vertex);
  Walk.push_back(file::Outside);
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> Taken;
  for (uint32_t From = file::Outside; uint32_t To : Walk)
    ++Taken[{std::exchange(From, To), To}];
  for (int Extra = *rc::gen::inRange(0, 10); Extra; --Extra)
    Taken[{*Vertex, *Vertex}];

  std::multimap<int, decltype(Taken)::value_type> Shuffled;
  for (const auto &Edge : Taken)
    Shuffled.emplace(*rc::gen::arbitrary<int>(), Edge);
  Flow Result;
  llvm::IntEqClasses Trees(NumVertices);
  for (const auto &[Unused, Edge] : Shuffled) {
    auto [From, To] = Edge.first;
    bool InTree = Trees.findLeader(From) != Trees.findLeader(To);
    Trees.join(From, To);
    Result.Edges.push_back(
        {From, To, EdgeKind::Jump,
         InTree ? EdgeSource::Derived : EdgeSource::Counter});
    Result.Counts.push_back(Edge.second);
  }
  return Result;
}

RC_GTEST_PROP(FlowSolver, RecoversEveryCount, ()) {
  Flow Truth = randomFlow();
  std::vector<uint64_t> Counts = Truth.Counts;
  for (size_t I = 0; I != Counts.size(); ++I)
    if (Truth.Edges[I].Source == EdgeSource::Derived)
      Counts[I] = 12345;
  auto Solver = FlowSolver::create(Truth.Edges);
  RC_ASSERT(Solver.has_value());
  Solver->solve(Counts);
  RC_ASSERT(Counts == Truth.Counts);
}

RC_GTEST_PROP(FlowSolver, WeightsGiveTheTotalCost, ()) {
  Flow Truth = randomFlow();
  auto Costs = *rc::gen::container<std::vector<uint64_t>>(
      Truth.Edges.size(), rc::gen::inRange<uint64_t>(0, 100));
  auto Total = [&](const std::vector<uint64_t> &Each) {
    return std::inner_product(Each.begin(), Each.end(), Truth.Counts.begin(),
                              uint64_t{0});
  };
  RC_ASSERT(Total(FlowSolver::create(Truth.Edges)->weigh(Costs)) ==
            Total(Costs));
}

TEST(FlowSolver, RefusesALoopWithoutACounter) {
  std::vector<trace::Edge> Edges{{0, 1, EdgeKind::Jump, EdgeSource::Entry},
                                 {1, 2, EdgeKind::Code, EdgeSource::Derived},
                                 {2, 1, EdgeKind::Jump, EdgeSource::Derived},
                                 {2, 0, EdgeKind::Jump, EdgeSource::Derived}};
  EXPECT_FALSE(FlowSolver::create(Edges));
}

TEST(FlowSolver, ACallThatReturnsTwiceHasNegativeEscapes) {
  std::vector<trace::Edge> Edges{{0, 1, EdgeKind::Jump, EdgeSource::Entry},
                                 {1, 2, EdgeKind::Code, EdgeSource::Site},
                                 {2, 0, EdgeKind::Jump, EdgeSource::Derived},
                                 {2, 3, EdgeKind::Code, EdgeSource::Counter},
                                 {3, 0, EdgeKind::Jump, EdgeSource::Derived}};
  std::vector<uint64_t> Counts{1, 1, 0, 2, 0};
  FlowSolver::create(Edges)->solve(Counts);
  EXPECT_EQ(static_cast<int64_t>(Counts[2]), -1);
  EXPECT_EQ(Counts[4], 2U);
}

/// An entry block on line 2, then a block that loops ten times on \p InLoop.
/// Location 2 is line 9, inlined into line 2; location 3 is line 3.
std::map<uint32_t, uint64_t> countLoop(const std::vector<uint32_t> &InLoop) {
  trace::FunctionInfo F{"f", "f.c", 1};
  F.Locations = {{"f.c", 2}, {"f.c", 9, 1, "inlined"}, {"f.c", 3}};
  F.Costs = {{1, 1}};
  for (uint32_t Location : InLoop)
    F.Costs.push_back({Location, 1});
  F.Edges = {
      {1, 2, EdgeKind::Code, {}, 0, 1},
      {2, 3, EdgeKind::Jump},
      {3, 4, EdgeKind::Code, {}, 1, static_cast<uint32_t>(InLoop.size())},
      {4, 3, EdgeKind::Jump}};
  std::map<uint32_t, uint64_t> Counts;
  for (const profile::LineCount &L :
       profile::countLines(F, profile::readBlocks(F, {1, 1, 10, 9})))
    Counts[L.Location ? F.location(L.Location).Line : F.Line] = L.Count;
  return Counts;
}

using Counts = std::map<uint32_t, uint64_t>;

TEST(LineCounts, ALoopWithinALineCountsEachTrip) {
  EXPECT_EQ(countLoop({1}), (Counts{{1, 1}, {2, 10}}));
}

TEST(LineCounts, ALoopInInlinedCodeEntersItsCallOnce) {
  EXPECT_EQ(countLoop({2}), (Counts{{1, 1}, {2, 1}, {9, 10}}));
}

TEST(LineCounts, ALoopAroundInlinedCodeEntersItsCallEachTime) {
  EXPECT_EQ(countLoop({2, 3}), (Counts{{1, 1}, {2, 10}, {3, 10}, {9, 10}}));
}

} // namespace
