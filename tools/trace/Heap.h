// The records of the heap.

#ifndef FOOTFALL_TRACE_HEAP_H
#define FOOTFALL_TRACE_HEAP_H

#include "trace/Addresses.h"

#include "footfall/format/File.h"

#include <array>
#include <optional>
#include <vector>

namespace footfall::trace {

/// Where the cursor was when a block was allocated.
struct HeapPlace {
  Id Node;
  uint32_t Slot;
};

struct HeapSite {
  Id Self;
  HeapPlace At;
  uint64_t Bytes, Temporaries, Regrowths;
  /// They add up to its allocations.
  std::array<uint64_t, file::NumSizeClasses> BySize{};
};

struct Holding {
  HeapPlace At;
  uint64_t AtPeak, Live, NumBlocks;
};

struct HeapMoment {
  uint64_t AtNs, Bytes;
  std::vector<std::pair<HeapPlace, uint64_t>> Largest;
};

struct Heap {
  /// None if the heap was not recorded.
  std::optional<file::HeapCoverage> Covers;
  std::vector<HeapSite> Sites;
  std::vector<Holding> Holdings;
  /// Since the Unix epoch. The other times count from it.
  uint64_t StartNs = 0;
  uint64_t PeakAtNs = 0;
  std::vector<HeapMoment> Moments;
};

} // namespace footfall::trace

#endif
