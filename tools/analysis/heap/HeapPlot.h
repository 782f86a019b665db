// The live heap and its largest holders, over the run.

#ifndef FOOTFALL_ANALYSIS_HEAP_HEAPPLOT_H
#define FOOTFALL_ANALYSIS_HEAP_HEAPPLOT_H

#include "analysis/totals/Figures.h"

namespace footfall::analysis {

struct HeapPlot {
  /// The user's functions that held the most at any moment, largest first.
  std::vector<Index> Holders;
  struct Moment {
    /// From the first one.
    uint64_t AtNs;
    uint64_t Bytes;
    /// For each of the holders. They add up to no more than the bytes.
    std::vector<uint64_t> Held;
  };
  std::vector<Moment> Moments;
  /// An index in the moments.
  size_t Peak = 0;
};

/// Of the whole process that had the highest peak, whatever the filters on
/// threads and stacks. It has no moments if the profile does not know.
HeapPlot plotHeap(const Profile &P, size_t MostHolders);

} // namespace footfall::analysis

#endif
