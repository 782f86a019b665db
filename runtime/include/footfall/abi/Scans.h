// How instrumented code learns how much text a library function went through,
// where neither its arguments nor its result say so alone.

#ifndef FOOTFALL_ABI_SCANS_H
#define FOOTFALL_ABI_SCANS_H

#include "footfall/abi/ProbeABI.h"

/// An ordinary C function, for just after the call. It takes the call's first
/// three arguments, its last, its result and a Scan, and returns the bytes.
#define FOOTFALL_SCANNED FOOTFALL_ABI_SYMBOL(scanned)

namespace footfall::abi {

enum class Scan : uint32_t {
  None,
  /// The whole of the text in the first argument, the second, or the result.
  First,
  Second,
  Result,
  /// From the first argument up to the result, or else to the text's end.
  Search,
  /// The same, in as many bytes as the last argument says; or from their end.
  SearchBytes,
  SearchBytesBack,
  /// What two texts start with alike; or in at most the last argument's bytes.
  Prefix,
  PrefixUpTo,
  PrefixInAnyCase,
  PrefixInAnyCaseUpTo,
  /// The whole of the std::string in the first argument, or in the second.
  FirstString,
  SecondString,
  /// A std::string, from the position in the third argument to the result.
  StringForward,
  StringBack,
  /// A std::string, from the position in the second argument on.
  StringTail,
  /// What a std::string's replace wrote, and the tail if that had to move.
  Replace,
};

/// In libstdc++'s std::string.
constexpr int32_t StringSizeOffset = 8;

} // namespace footfall::abi

#endif
