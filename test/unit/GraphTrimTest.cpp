// Trims call graphs of chosen shapes, and random ones.

#include "analysis/graph/GraphTrim.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <map>
#include <set>

using namespace footfall::analysis;

namespace {

struct Graph {
  explicit Graph(size_t Size) {
    P.Functions.resize(Size);
    Figures.Rows.resize(Size, {{}, /*Ran=*/true});
  }

  TrimmedGraph trim(size_t NumCostliest) const {
    std::vector<Arc> Arcs;
    Arcs.reserve(Weights.size());
    for (auto [Ends, Ns] : Weights)
      Arcs.push_back({Ends.first,
                      Ends.second,
                      {},
                      {{metric::Calls, 1}, {metric::Time, Ns}}});
    return trimGraph(P, Figures, Arcs, metric::Time, NumCostliest);
  }

  Profile P;
  Flat Figures;
  std::map<std::pair<Index, Index>, uint64_t> Weights;
};

TEST(GraphTrim, TakesTheHeavierPath) {
  Graph G(4);
  G.Weights = {
      {{None, 0}, 10}, {{0, 1}, 1}, {{0, 2}, 9}, {{1, 3}, 1}, {{2, 3}, 8}};
  G.Figures.Rows[3].Self.at(metric::Time) = 9;
  G.Figures.Rows[1].Self.at(metric::Time) = 1;
  TrimmedGraph Kept = G.trim(1);
  EXPECT_EQ(Kept.Functions, (std::vector<Index>{3, 0, 2}));
  EXPECT_EQ(Kept.Arcs.size(), 2U);
  EXPECT_EQ(Kept.AllArcs, 4U);
  EXPECT_EQ(Kept.Dropped, 1U);
  EXPECT_EQ(G.trim(0).Arcs.size(), 4U);
}

TEST(GraphTrim, SkipsAlongALongPath) {
  constexpr Index Length = 100000;
  Graph G(Length);
  for (Index F = 0; F != Length; ++F)
    G.Weights[{F - 1, F}] = 5;
  G.Figures.Rows.back().Self.at(metric::Time) = 5;
  TrimmedGraph Kept = G.trim(1);
  ASSERT_EQ(Kept.Arcs.size(), 2U);
  EXPECT_EQ(Kept.Arcs[1].Callee, Length - 1);
  EXPECT_EQ(Kept.Arcs[1].NumSkipped, Length - 3);
}

TEST(GraphTrim, KeepsTheCostliestWithinItsLimits) {
  EXPECT_TRUE(rc::check([] {
    Index Size = *rc::gen::inRange(1, 80);
    size_t Most = *rc::gen::inRange(1, 6);
    auto Below = [](Index End) {
      return *rc::gen::resize(100, rc::gen::inRange<Index>(0, End));
    };
    Graph G(Size);
    std::multiset<uint64_t, std::greater<>> Costs;
    for (Index F = 0; F != Size; ++F) {
      Costs.insert(G.Figures.Rows[F].Self.at(metric::Time) = Below(50));
      G.Weights[{F ? Below(F) : None, F}] = Below(50);
      G.Weights[{F, Below(Size)}] = Below(50);
    }
    TrimmedGraph Kept = G.trim(Most);
    RC_ASSERT(Kept.Functions.size() <= 3 * Most);
    RC_ASSERT(Kept.Arcs.size() <= 5 * Most);
    for (auto [F, Ns] :
         llvm::zip(llvm::ArrayRef(Kept.Functions).take_front(Most), Costs))
      RC_ASSERT(G.Figures.Rows[F].Self[metric::Time] == Ns);

    std::set<Index> Reached{0};
    for (size_t Round = 0; Round != Kept.Functions.size(); ++Round)
      for (const DrawnArc &A : Kept.Arcs)
        if (Reached.contains(A.Caller))
          Reached.insert(A.Callee);
    RC_ASSERT(Reached ==
              std::set<Index>(Kept.Functions.begin(), Kept.Functions.end()));
  }));
}

} // namespace
