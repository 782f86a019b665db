// Numbers and text as people read them.

#ifndef FOOTFALL_REPORT_FORMAT_UNITS_H
#define FOOTFALL_REPORT_FORMAT_UNITS_H

#include "analysis/totals/Figures.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace footfall::report {

using analysis::FewSamples;

/// "1,234,567": exact.
std::string formatCount(uint64_t Count);
/// "3 calls", "1 call".
std::string formatCount(uint64_t Count, llvm::StringRef Noun);
/// "1.23M": three figures.
std::string formatRounded(uint64_t Count);
/// "12.3 kB": three figures.
std::string formatBytes(uint64_t Bytes);
/// "12.3 ms": three figures.
std::string formatTime(uint64_t Ns);
/// "12.345678ms": exact, and fit for parseTime.
std::string formatInstant(uint64_t Ns);
/// The nanoseconds in "1.5ms". Only zero needs no unit.
std::optional<uint64_t> parseTime(llvm::StringRef Text);
/// As formatTime, with "(3)" before it for a few samples, and "-" for none.
std::string formatSampledTime(uint64_t Ns, uint64_t Samples);
inline bool showsSampleCount(llvm::StringRef Figure) {
  return Figure.starts_with("(");
}
/// Puts a "~" before a formatted figure, after any number of samples.
std::string markEstimate(std::string Figure);
/// "12.3%", or "-" for nothing.
std::string formatShare(uint64_t Part, uint64_t Whole);

/// A profile may come from anyone, so its text must not drive the terminal.
std::string printable(llvm::StringRef Text);

} // namespace footfall::report

#endif
