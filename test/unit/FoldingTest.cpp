// Folding a stream, against folding a whole tree by recursion.

#include "analysis/timeline/Folding.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <random>

using footfall::analysis::Folder;
using footfall::analysis::TimedCall;

namespace {

using Calls = std::vector<TimedCall>;

struct Tree {
  uint32_t Function;
  std::vector<Tree> Children;
  bool operator==(const Tree &) const = default;
};
using Forest = std::vector<Tree>;

Forest grow(std::mt19937 &Random, uint32_t Height) {
  Forest Result;
  for (uint32_t Left = Height ? Random() % 4 : 0; Left; --Left) {
    Tree New{static_cast<uint32_t>(Random() % 2), grow(Random, Height - 1)};
    Result.insert(Result.end(), 1 + Random() % 3, New);
  }
  return Result;
}

/// Each call takes one more nanosecond than its depth.
void list(const Forest &Trees, bool Folds, Calls &Out, uint32_t Depth = 0,
          uint64_t Times = 1) {
  for (size_t I = 0, Run; I != Trees.size(); I += Run) {
    for (Run = 1;
         Folds && I + Run != Trees.size() && Trees[I + Run] == Trees[I];)
      ++Run;
    Out.push_back({.DurationNs = Times * Run * (Depth + 1),
                   .Count = Times * Run,
                   .Function = Trees[I].Function,
                   .Depth = Depth});
    list(Trees[I].Children, Folds, Out, Depth + 1, Times * Run);
  }
}

Calls fold(const Calls &In, size_t Window) {
  Folder Lines(Window);
  Calls Out;
  auto Drain = [&] {
    while (std::optional<TimedCall> Line = Lines.take())
      Out.push_back(*Line);
  };
  for (const TimedCall &Call : In) {
    Lines.add(Call);
    Drain();
  }
  Lines.finish();
  Drain();
  return Out;
}

std::map<std::vector<uint32_t>, uint64_t> countByPath(const Calls &Lines) {
  std::map<std::vector<uint32_t>, uint64_t> Counts;
  std::vector<uint32_t> Path;
  for (const TimedCall &Line : Lines) {
    Path.resize(Line.Depth);
    Path.push_back(Line.Function);
    Counts[Path] += Line.Count;
  }
  return Counts;
}

RC_GTEST_PROP(Folding, FoldsEveryRunOfEqualSubtrees, (uint32_t Seed)) {
  std::mt19937 Random(Seed);
  Forest Trees = grow(Random, 4);
  Calls Plain, Folded;
  list(Trees, false, Plain);
  list(Trees, true, Folded);
  RC_ASSERT(fold(Plain, SIZE_MAX) == Folded);
  RC_ASSERT(fold(Plain, 0) == Plain);
  RC_ASSERT(countByPath(fold(Plain, Random() % 20)) == countByPath(Plain));
}

TEST(Folding, ALongRunNeedsNoMoreRoomThanAShortOne) {
  Calls Plain;
  for (uint64_t I = 0; I != 10000; ++I)
    Plain.push_back({I, I + 1, 1, 1, 7, static_cast<uint32_t>(I % 2)});
  EXPECT_EQ(fold(Plain, 4),
            (Calls{{0, 9999, 5000, 5000, 7, 0}, {1, 10000, 5000, 5000, 7, 1}}));
}

TEST(Folding, PartialCallsAndStallsStandApart) {
  Calls Plain{{.BeganEarlier = true},
              {},
              {.IsStall = true},
              {},
              {.IsUnfinished = true}};
  EXPECT_EQ(fold(Plain, SIZE_MAX), Plain);
}

} // namespace
