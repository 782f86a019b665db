// Takes the time of a large program's probes off its functions.

#ifndef FOOTFALL_PROFILE_ADDRESSES_PROBETIME_H
#define FOOTFALL_PROFILE_ADDRESSES_PROBETIME_H

#include "profile/addresses/Matcher.h"

namespace footfall::profile {

/// By context: how much of its running time is to be left out. It may be
/// shorter than the contexts. The matches that stand for that time are marked.
/// \p PeriodNs is what a sample of time usually stands for.
std::vector<uint64_t>
findProbeTime(const Profile &P, const ValueTable &Own, const SampledStacks &All,
              llvm::MutableArrayRef<Matcher::Match> Matches, uint64_t PeriodNs);

} // namespace footfall::profile

#endif
