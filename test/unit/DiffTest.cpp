// Matching, line alignment and the gate's arithmetic, on cases that are hard to
// get from a compiler.

#include "analysis/diff/DiffAlignment.h"
#include "analysis/diff/DiffGate.h"
#include "names/MatchingNames.h"
#include "names/SourceNames.h"
#include "profile/Preorder.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

using namespace footfall;
using namespace footfall::analysis;
using llvm::StringRef;

namespace {

struct Described {
  StringRef Symbol, File = "", Module = "prog";
};

template <typename Record>
Index intern(std::vector<Record> &All, StringRef Path) {
  if (Path.empty())
    return None;
  for (Index I = 0; I != All.size(); ++I)
    if (All[I].Path == Path)
      return I;
  All.push_back({Path.str(), Path.str()});
  return All.size() - 1;
}

Profile profileOf(std::initializer_list<Described> Functions,
                  StringRef Format = "") {
  Profile P;
  P.Sets.emplace_back().Format = Format;
  P.Sets[0].Run.Ending = file::Ending::Exit;
  for (const Described &F : Functions)
    P.Functions.push_back({F.Symbol.str(),
                           names::sourceName(F.Symbol),
                           Format.empty() ? intern(P.Modules, F.Module) : None,
                           {intern(P.Files, F.File), 1}});
  return P;
}

/// For each old function, the index of the new one that stands for it, or -1.
std::vector<int> partners(const Profile &Old, const Profile &New) {
  CommonIds Match = matchProfiles({&Old, &New}).Functions;
  std::vector<int> Result;
  Result.reserve(Match.Ids.Old.size());
  for (Index Id : Match.Ids.Old)
    Result.push_back(static_cast<int>(Match.Members[Id].New));
  return Result;
}

using Ints = std::vector<int>;

TEST(Matching, DropsOnlyWhatCompilersAdd) {
  for (StringRef Copy :
       {"f", "f.isra.0", "f.constprop.3.isra.0", "f.llvm.123456789", "f.7",
        "f.__uniq.98765.llvm.1", "f.lto_priv.0", "f@plt", "f@@GLIBC_2.2.5",
        "f [clone .isra.0]", "f (.llvm.123)"}) {
    EXPECT_EQ(stemOf(Copy).Text, "f") << Copy.str();
    EXPECT_FALSE(stemOf(Copy).IsPiece) << Copy.str();
  }
  for (StringRef Piece : {"f.part.0", "f.cold", "f.cold.1", "f.part.1.isra.0",
                          "f [clone .part.0] [clone .isra.0]", "f [part.2]"}) {
    EXPECT_EQ(stemOf(Piece).Text, "f") << Piece.str();
    EXPECT_TRUE(stemOf(Piece).IsPiece) << Piece.str();
  }
  for (StringRef Own : {"f._omp_fn.0", "ledger.part", "ledger.post", ".1", "",
                        "f(int, ...)", "g(void (*) (...))", "libc.so.6",
                        "libc.so.6+0x10", "f() [clone ._omp_fn.1]"})
    EXPECT_EQ(stemOf(Own).Text, Own);
}

TEST(Matching, IgnoresHowADemanglerSpells) {
  EXPECT_EQ(neutralName("int ns::f<T<int> >(char const *) [clone .isra.0]",
                        Spelling::Whole),
            neutralName("ns::f<T<int>>.part.0(char const*)", Spelling::Whole));
  EXPECT_EQ(neutralName("name[abi:cxx11](int)", Spelling::Whole), "name(int)");
  EXPECT_NE(neutralName("f(int)", Spelling::Whole),
            neutralName("f(int) const", Spelling::Whole));
  EXPECT_EQ(withoutVersion("libz-1.2.so"), withoutVersion("libz.so.1.3"));
  EXPECT_EQ(withoutVersion("my.solver"), "my.solver");
}

TEST(Matching, TellsStaticsApartAfterAMove) {
  EXPECT_EQ(
      partners(profileOf({{"init", "/base/a/x.c"}, {"init", "/base/b/x.c"}}),
               profileOf({{"init.llvm.5", "/ci/head/b/x.c", "renamed"},
                          {"init.1", "/ci/head/a/x.c", "renamed"}})),
      (Ints{1, 0}));
}

TEST(Matching, FollowsRenamedFilesAndModulesByTheirOtherFunctions) {
  EXPECT_EQ(partners(profileOf({{"init", "a.c"},
                                {"read", "a.c"},
                                {"init", "b.c"},
                                {"write", "b.c"}}),
                     profileOf({{"init", "out.c"},
                                {"write", "out.c"},
                                {"init", "in.c"},
                                {"read", "in.c"}})),
            (Ints{2, 3, 0, 1}));
  EXPECT_EQ(partners(profileOf({{"copy", "c.h", "liba.so.1"},
                                {"copy", "c.h", "libb.so.1"},
                                {"copy", "c.h", "app"},
                                {"main", "m.c", "app"}}),
                     profileOf({{"main", "m.c", "tool"},
                                {"copy", "c.h", "tool"},
                                {"copy", "c.h", "libb.so.2"},
                                {"copy", "c.h", "liba.so.2"}})),
            (Ints{3, 2, 1, 0}));
}

TEST(Matching, DoesNotGuess) {
  // One static of three has gone; and nothing says which file became which.
  EXPECT_EQ(partners(profileOf({{"f", "a.c"}, {"f", "b.c"}, {"f", "c.c"}}),
                     profileOf({{"f", "c.c"}, {"f", "a.c"}})),
            (Ints{1, -1, 0}));
  EXPECT_EQ(partners(profileOf({{"f", "a.c"}, {"f", "b.c"}}),
                     profileOf({{"f", "c.c"}, {"f", "d.c"}})),
            (Ints{-1, -1}));
  // f<int>() and f<long>()
  EXPECT_EQ(partners(profileOf({{"_Z1fIiEvv", "a.c"}}),
                     profileOf({{"_Z1fIlEvv", "a.c"}})),
            Ints{-1});
}

TEST(Matching, FollowsAChangeOfParameters) {
  EXPECT_EQ(partners(profileOf({{"_Z1fi", "a.c"}, {"_Z1fd", "a.c"}}),
                     profileOf({{"_Z1fd", "a.c"}, {"_Z1fii", "a.c"}})),
            (Ints{1, 0}));
}

TEST(Matching, AddsUpWhatOnlyNamesCannotTellApart) {
  EXPECT_EQ(partners(profileOf({{"init", "a.c"},
                                {"init", "b.c"},
                                {"_ZN1A1fEi", "a.c"},
                                {"_ZN1A1fEd", "a.c"},
                                {"_Z1gIiEvv", "a.c"},
                                {"_Z1hPKc", "a.c"}}),
                     profileOf({{"h(char const *)"}, {"g"}, {"A::f"}, {"init"}},
                               "folded")),
            (Ints{3, 3, 2, 2, 1, 0}));
}

/// Gives the profile one path, of these functions with these values.
void call(Profile &P, std::initializer_list<std::pair<Index, Values>> Path) {
  profile::ValueTable Own;
  P.Threads.emplace_back();
  P.Contexts.push_back({None, None, 0});
  for (const auto &[Function, Self] : Path) {
    Own.add(P.Contexts.size(), Self);
    P.Contexts.push_back(
        {static_cast<Index>(P.Contexts.size() - 1), Function, 0});
  }
  for (Metric &M : P.Metrics)
    M.IsPresent = true;
  profile::putInPreorder(P, std::move(Own));
}

struct Pair {
  Pair(Profile Before, Profile After)
      : Old(std::move(Before)), New(std::move(After)), Files(unify(Old, New)),
        Flats{flatten(Old), flatten(New)} {}
  Diff in(MetricId Of) const {
    return {{&Old, &New}, {&Flats.Old, &Flats.New}, Files, Of};
  }

  Profile Old, New;
  CommonIds Files;
  Sides<Flat> Flats;
};

TEST(Diff, APieceIsPartOfItsFunctionsCall) {
  Profile Old = profileOf({{"f", "a.c"}});
  call(Old, {{0, {{metric::Calls, 10}, {metric::Cycles, 100}}}});
  Profile New = profileOf({{"f.part.0", "inlined.h"}, {"f", "a.c"}});
  call(New, {{1, {{metric::Calls, 10}, {metric::Cycles, 30}}},
             {0, {{metric::Calls, 4}, {metric::Cycles, 70}}}});
  Pair Both(std::move(Old), std::move(New));
  Diff D = Both.in(metric::Cycles);
  ASSERT_EQ(D.numFunctions(), 1U);
  EXPECT_EQ(D.markOf(0), Mark::Same);
  CallTree Tree(D.Both, CallTree::TopDown);
  Tree.expandAll();
  ASSERT_EQ(Tree.size(), 2U);
  EXPECT_EQ(D.markOf(0, Tree.talliesOf(1)), Mark::Same);
}

Profile sampled(uint64_t Samples) {
  constexpr uint64_t Interval = 1000;
  Profile P = profileOf({{"f", "a.c"}});
  call(P, {{0,
            {{metric::Calls, 1},
             {metric::Time, Samples * Interval},
             {metric::Samples, Samples}}}});
  return P;
}

TEST(Diff, SampledTimeHasToDifferByThreeDeviations) {
  // 3 * sqrt(100 + 147) is 47.1, and 3 * sqrt(100 + 148) is 47.2.
  for (auto [Samples, Is, Gate] :
       {std::tuple{100, Mark::Same, Verdict::Passed},
        std::tuple{102, Mark::WithinError, Verdict::Passed},
        std::tuple{147, Mark::WithinError, Verdict::WithinError},
        std::tuple{148, Mark::Changed, Verdict::Failed},
        std::tuple{40, Mark::Changed, Verdict::Passed}}) {
    Pair Both(sampled(100), sampled(Samples));
    Diff D = Both.in(metric::Time);
    EXPECT_EQ(D.markOf(0), Is) << Samples;
    EXPECT_EQ(
        llvm::cantFail(judgeGrowth(D, {{D.Of, *parseGrowthLimit("2%")}}, {}))
            .Is,
        Gate)
        << Samples;
  }
}

TEST(Diff, TheLimitIsExact) {
  constexpr uint64_t Old = 1'000'000'000'000'000'000;
  GrowthLimit Limit = *parseGrowthLimit("0.1%");
  EXPECT_FALSE(Limit.isPassedBy({{Old, Old + Old / 1000}}));
  EXPECT_TRUE(Limit.isPassedBy({{Old, Old + Old / 1000 + 1}}));
  EXPECT_TRUE(parseGrowthLimit("0")->isPassedBy({{Old, Old + 1}}));
  EXPECT_TRUE(Limit.isPassedBy({{0, 1}}));
  for (StringRef Bad : {"", "%", "2", "-2%", "1e3%", "nan%", "2,5%", "1.2.3%",
                        "99999999999999999999%"})
    EXPECT_FALSE(parseGrowthLimit(Bad)) << Bad.str();
}

TEST(Alignment, FindsTheInsertedLinesFromFiguresAlone) {
  EXPECT_TRUE(rc::check([] {
    auto Size = *rc::gen::inRange<uint32_t>(2, 40);
    auto At = *rc::gen::inRange<uint32_t>(0, Size + 1);
    auto Added = *rc::gen::inRange<uint32_t>(1, 6);
    auto Moved = *rc::gen::inRange<uint32_t>(0, 50);
    // The loop round all of it runs more often too.
    auto Trips = *rc::gen::inRange<uint64_t>(1, 4);
    std::vector<LineSketch> Old, New;
    for (uint32_t I = 0; I != Size + Added; ++I) {
      bool IsAdded = I >= At && I < At + Added;
      uint64_t Each = IsAdded ? 1000 + 100 * I : 1 + I;
      New.push_back({10 + Moved + I, 7 * Trips, 7 * Trips * Each});
      if (!IsAdded)
        Old.push_back({10 + static_cast<uint32_t>(Old.size()), 7, 7 * Each});
    }
    std::vector<Sides<Index>> Pairs = alignLines({Old, New}, Moved);
    RC_ASSERT(Pairs.size() == New.size());
    for (auto [Was, Is] : Pairs)
      RC_ASSERT(Was == (Is < At ? Is : Is < At + Added ? None : Is - Added));
  }));
}

TEST(Alignment, KeepsEveryLineOnceAndInOrder) {
  EXPECT_TRUE(rc::check([](const std::vector<uint8_t> &A,
                           const std::vector<uint8_t> &B, int8_t Shift) {
    Sides<std::vector<LineSketch>> Lines;
    for (Side S : BothSides)
      for (uint32_t Line = 0; uint64_t Bits : S == Side::Old ? A : B)
        Lines[S].push_back({Line += 1 + Bits % 3, Bits >> 2 & 3, Bits >> 4 & 3,
                            Bits >> 6 & 1, Bits >> 7});
    Sides<Index> Next;
    for (Sides<Index> Pair : alignLines({Lines.Old, Lines.New}, Shift))
      for (Side S : BothSides)
        if (Pair[S] != None) {
          RC_ASSERT(Pair[S] == Next[S]);
          ++Next[S];
        }
    RC_ASSERT(Next.Old == A.size());
    RC_ASSERT(Next.New == B.size());
  }));
}

} // namespace
