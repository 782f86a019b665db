// Buckets exist only between the least value and the greatest, since a program
// can have many thousands of functions.

#include "analysis/timeline/Histogram.h"

#include <utility>

namespace footfall::analysis {

Histogram::Range Histogram::rangeOf(uint32_t Bucket) {
  uint32_t Shift = std::max(Bucket >> FineBits, 1U) - 1;
  uint64_t From = uint64_t{Bucket - (Shift << FineBits)} << Shift;
  return {From, From + ((uint64_t{1} << Shift) - 1)};
}

void Histogram::addSlowly(uint64_t Value) {
  Least = std::min(Least, Value);
  Greatest = std::max(Greatest, Value);
  Values.push_back(Value);
  if (isExact())
    return;
  uint32_t First = bucketOf(Least);
  if (!Buckets.empty())
    Buckets.insert(Buckets.begin(), FirstBucket - First, 0);
  FirstBucket = First;
  Buckets.resize(bucketOf(Greatest) - First + 1);
  for (uint64_t Each : std::exchange(Values, {}))
    ++Buckets[bucketOf(Each) - First];
}

uint64_t Histogram::percentile(uint32_t Percent) const {
  uint64_t Rank = (Count * Percent + 99) / 100;
  if (Rank <= 1 || Rank >= Count)
    return Rank <= 1 ? Least : Greatest;
  if (isExact()) {
    std::vector<uint64_t> Sorted = Values;
    std::sort(Sorted.begin(), Sorted.end());
    return Sorted[Rank - 1];
  }
  uint32_t At = 0;
  for (; Rank > Buckets[At]; ++At)
    Rank -= Buckets[At];
  Range In = rangeOf(FirstBucket + At);
  return std::clamp(In.From + (In.To - In.From + 1) / 2, Least, Greatest);
}

std::vector<Histogram::Range> Histogram::octaves() const {
  std::vector<Range> Result;
  uint32_t First = std::bit_width(Least), Last = std::bit_width(Greatest);
  for (uint32_t Bits = First; Bits <= Last; ++Bits) {
    uint64_t From = Bits ? uint64_t{1} << (Bits - 1) : 0;
    Result.push_back({From, Bits ? From + (From - 1) : 0});
  }
  for (uint64_t Value : Values)
    ++Result[std::bit_width(Value) - First].Count;
  for (uint32_t At = 0; At != Buckets.size(); ++At)
    Result[std::bit_width(rangeOf(FirstBucket + At).From) - First].Count +=
        Buckets[At];
  return Result;
}

} // namespace footfall::analysis
