// Deals sampled amounts out among the contexts that they can be of, and makes
// the time agree with the cursor's.

#ifndef FOOTFALL_PROFILE_ADDRESSES_SHARING_H
#define FOOTFALL_PROFILE_ADDRESSES_SHARING_H

#include "profile/addresses/Matcher.h"

namespace footfall::profile {

/// A part of one stack's amount, in one context.
struct Share {
  Index Context;
  /// An index in the stacks, or None for time that no sample saw.
  Index Stack;
  uint64_t Amount;
  /// For time.
  bool IsInKernel = false;
};

struct Shares {
  /// Those of a context add up to its running time, if its function has any.
  std::vector<Share> Time;
  std::vector<Share> Others;
  /// By event: how much fits no context. For time, how much of the contexts'
  /// has no samples that could say where it was spent.
  std::vector<uint64_t> Unplaced;
  /// How much of that time counts against the kernel's. A function that chance
  /// has left without samples is made up for by those that it gave too many.
  uint64_t UnsampledNs = 0;
};

/// \p Matches has one for each stack. \p PeriodNs is what a sample of time
/// usually stands for.
Shares shareOut(const Profile &P, const ValueTable &Own,
                const SampledStacks &All,
                llvm::ArrayRef<Matcher::Match> Matches, uint64_t PeriodNs);

} // namespace footfall::profile

#endif
