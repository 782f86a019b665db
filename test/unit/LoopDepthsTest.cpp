// The rewriter's guess at which blocks are hot.

#include "rewrite/analyse/LoopDepths.h"

#include <gtest/gtest.h>

using namespace footfall::rewrite;

namespace {

using Depths = std::vector<unsigned>;

/// Each block is where it falls to, and where it jumps to.
Depths depthsOf(const std::vector<std::pair<Index, Index>> &Ways) {
  std::vector<Block> Blocks;
  Blocks.reserve(Ways.size());
  for (auto [Next, Taken] : Ways)
    Blocks.push_back({.Next = Next, .Taken = Taken});
  return loopDepths(Blocks);
}

TEST(LoopDepths, CountNestedLoops) {
  EXPECT_EQ(depthsOf({{1, None}, {2, None}, {3, 2}, {4, 1}, {None, None}}),
            (Depths{0, 1, 2, 1, 0}));
}

TEST(LoopDepths, AJumpBackIsNotAlwaysALoop) {
  EXPECT_EQ(depthsOf({{1, 2}, {None, None}, {None, 1}}), (Depths{0, 0, 0}));
}

TEST(LoopDepths, ALoopIncludesWhatWasPutOutOfLine) {
  EXPECT_EQ(depthsOf({{1, 3}, {2, 0}, {None, None}, {None, 1}}),
            (Depths{1, 1, 0, 1}));
}

TEST(LoopDepths, FindLoopsThatOnlyATableLeadsTo) {
  EXPECT_EQ(depthsOf({{None, None}, {2, 1}, {None, None}}), (Depths{0, 1, 0}));
}

TEST(LoopDepths, NeedNoStackForALongFunction) {
  constexpr Index Length = 500000;
  std::vector<std::pair<Index, Index>> Ways;
  for (Index I = 1; I != Length; ++I)
    Ways.emplace_back(I, None);
  Ways.emplace_back(None, 0);
  EXPECT_EQ(depthsOf(Ways), Depths(Length, 1));
}

} // namespace
