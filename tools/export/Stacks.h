// A profile as stacks with a weight each, which is what flame graphs draw.

#ifndef FOOTFALL_EXPORT_STACKS_H
#define FOOTFALL_EXPORT_STACKS_H

#include "export/Parts.h"

namespace footfall::exports {

/// Each context's own share of a figure. They add up to each function's.
std::vector<uint64_t> ownValues(const profile::Profile &P,
                                profile::MetricId Of);

/// The top of a stack. The rest is the latest frame of each lesser depth.
struct Frame {
  profile::Index Function;
  uint32_t Depth;
  uint64_t Self;
};

/// For each part, its distinct stacks in preorder, less those that have no
/// weight in or above them.
std::vector<std::vector<Frame>> listStacks(const profile::Profile &P,
                                           const Partition &Threads,
                                           profile::MetricId Of);

} // namespace footfall::exports

#endif
