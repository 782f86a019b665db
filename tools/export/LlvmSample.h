// What clang and lld take to make a program faster.

#ifndef FOOTFALL_EXPORT_LLVMSAMPLE_H
#define FOOTFALL_EXPORT_LLVMSAMPLE_H

#include "profile/Profile.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::exports {

/// LLVM's text format of sample profiles. Empty if no code that ran is known in
/// the compiler's terms.
std::string makeLlvmSample(const profile::Profile &P);

/// The symbols of the functions with probes that ran, costliest first.
void writeSymbolOrder(llvm::raw_ostream &Out, const profile::Profile &P,
                      profile::MetricId By);

} // namespace footfall::exports

#endif
