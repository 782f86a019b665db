// The heap's figures, by the line of the user's own code that led to them.

#ifndef FOOTFALL_ANALYSIS_HEAP_HEAPSITES_H
#define FOOTFALL_ANALYSIS_HEAP_HEAPSITES_H

#include "analysis/totals/Figures.h"

namespace footfall::analysis {

struct HeapSite {
  Index Function;
  profile::Position Where;
  /// Of the heap's metrics.
  Values Amounts;
  std::array<uint64_t, file::NumSizeClasses> BySize{};
  /// In the allocator's functions that the line led to.
  uint64_t TimeNs = 0;

  /// The first and the last class of those that have nine tenths of its blocks.
  std::pair<uint32_t, uint32_t> usualSizes() const;
};

struct HeapSites {
  std::vector<HeapSite> Rows;
  /// In all of the allocator's functions, those that free too.
  uint64_t TimeNs = 0;

  /// Those that have any of it, with the most first.
  std::vector<const HeapSite *> sorted(MetricId By) const;
};

/// Whether it is one of those that allocate or free.
bool isAllocator(const profile::Function &F);

HeapSites sumHeapSites(const Profile &P);

/// Makes what the standard library's functions allocated the own amount of the
/// user's function that called them. No total of the user's changes.
/// It does so only if the metric that is \p Shown is the heap's.
void liftHeapToUsers(Profile &P, MetricId Shown);

} // namespace footfall::analysis

#endif
