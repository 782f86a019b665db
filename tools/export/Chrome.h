// The Trace Event Format, which Perfetto and Chrome's DevTools open.

#ifndef FOOTFALL_EXPORT_CHROME_H
#define FOOTFALL_EXPORT_CHROME_H

#include "analysis/timeline/Replay.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::exports {

/// A browser cannot hold a longer string than 512 MiB, and slows well before.
constexpr uint64_t MostBytesForBrowser = 256'000'000;

/// Whether the file would be larger than that. It reads no more than it must.
bool isTooLargeForBrowser(const profile::Profile &P,
                          const analysis::Excerpt &Part);

/// Stops early if \p Out has an error.
void writeChrome(llvm::raw_fd_ostream &Out, const profile::Profile &P,
                 analysis::Excerpt Part);

} // namespace footfall::exports

#endif
