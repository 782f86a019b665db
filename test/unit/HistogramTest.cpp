// The histogram against a sorted list of the same values.

#include "analysis/timeline/Histogram.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

using footfall::analysis::Histogram;

namespace {

/// Of every magnitude, in no order. Returns them sorted.
std::vector<uint64_t> fill(Histogram &H, uint64_t Seed) {
  std::mt19937_64 Random(Seed);
  std::vector<uint64_t> Values(1 + Random() % (4 * Histogram::MostExact));
  uint64_t LeastShift = Random() % 64;
  for (uint64_t &Value : Values) {
    uint64_t Shift = LeastShift + Random() % (64 - LeastShift);
    H.add(Value = Random() >> Shift);
  }
  std::sort(Values.begin(), Values.end());
  return Values;
}

RC_GTEST_PROP(Histogram, QuantilesAreExactOrWithinOnePartIn64,
              (uint64_t Seed)) {
  Histogram H;
  std::vector<uint64_t> Values = fill(H, Seed);
  RC_ASSERT(H.min() == Values.front() && H.max() == Values.back());
  RC_ASSERT(H.isExact() == (Values.size() <= Histogram::MostExact));
  for (uint32_t Percent = 1; Percent <= 100; ++Percent) {
    size_t Rank = 1;
    while (Rank * 100 < Values.size() * Percent)
      ++Rank;
    uint64_t True = Values[Rank - 1], Found = H.percentile(Percent);
    RC_ASSERT(std::max(True, Found) - std::min(True, Found) <=
              (H.isExact() ? 0 : True / 64));
  }
}

RC_GTEST_PROP(Histogram, OctavesCountEveryValueOnce, (uint64_t Seed)) {
  Histogram H;
  std::vector<uint64_t> Values = fill(H, Seed);
  auto Next = Values.begin();
  for (Histogram::Range R : H.octaves()) {
    RC_ASSERT(Next != Values.end() && *Next >= R.From);
    auto End = std::upper_bound(Next, Values.end(), R.To);
    RC_ASSERT(R.Count == static_cast<uint64_t>(End - Next));
    Next = End;
  }
  RC_ASSERT(Next == Values.end());
}

TEST(Histogram, OneOutlierInAHundredIsPastThe99thPercentile) {
  Histogram H;
  for (int I = 0; I != 1000; ++I)
    H.add(I % 100 ? 10 : 1010);
  EXPECT_EQ(H.mean(), 20U);
  EXPECT_EQ(H.percentile(99), 10U);
  EXPECT_EQ(H.max(), 1010U);
  EXPECT_EQ(Histogram().octaves().size(), 0U);
}

} // namespace
