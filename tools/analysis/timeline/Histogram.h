// The distribution of any number of durations, in bounded memory.

#ifndef FOOTFALL_ANALYSIS_TIMELINE_HISTOGRAM_H
#define FOOTFALL_ANALYSIS_TIMELINE_HISTOGRAM_H

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace footfall::analysis {

/// Up to MostExact values are kept as they are. Past that, each power of two is
/// cut into 32 buckets, so a quantile is within one part in 64.
class Histogram {
public:
  static constexpr uint64_t MostExact = 256;

  void add(uint64_t Value) {
    ++Count;
    Sum += Value;
    if (Value >= Least && Value <= Greatest && !Buckets.empty()) [[likely]]
      ++Buckets[bucketOf(Value) - FirstBucket];
    else
      addSlowly(Value);
  }

  uint64_t count() const { return Count; }
  uint64_t sum() const { return Sum; }
  bool isExact() const { return Count <= MostExact; }

  // These need at least one value.
  uint64_t min() const { return Least; }
  uint64_t max() const { return Greatest; }
  uint64_t mean() const { return Sum / Count; }
  /// The least value that \p Percent of the values do not exceed.
  uint64_t percentile(uint32_t Percent) const;

  struct Range {
    uint64_t From, To, Count;
  };
  /// Exact counts by powers of two, from the least value's to the greatest's.
  /// Both bounds are included.
  std::vector<Range> octaves() const;

private:
  static constexpr uint32_t FineBits = 5;

  static uint32_t bucketOf(uint64_t Value) {
    uint32_t Shift = std::bit_width(Value | 1 << FineBits) - 1 - FineBits;
    return (Shift << FineBits) + (Value >> Shift);
  }
  static Range rangeOf(uint32_t Bucket);
  void addSlowly(uint64_t Value);

  uint64_t Count = 0, Sum = 0, Least = UINT64_MAX, Greatest = 0;
  uint32_t FirstBucket = 0;
  /// Only one of these is in use.
  std::vector<uint64_t> Buckets, Values;
};

} // namespace footfall::analysis

#endif
