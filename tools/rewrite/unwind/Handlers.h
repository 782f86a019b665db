// A function's language-specific data: where exceptions land. C, C++, Ada and
// Rust share the format.

#ifndef FOOTFALL_REWRITE_UNWIND_HANDLERS_H
#define FOOTFALL_REWRITE_UNWIND_HANDLERS_H

#include "rewrite/unwind/Pointers.h"

namespace footfall::rewrite {

struct GuardedRange {
  Address Begin, End;
  /// Zero where an exception passes through. Outside all ranges, C++ calls
  /// std::terminate.
  Address LandingPad;
  uint64_t Action;
};

class Handlers {
public:
  /// \p Bytes starts at the data, whose address is \p At. Nothing if it is
  /// malformed, or has pointers that only the loader could set.
  static std::optional<Handlers> read(llvm::StringRef Bytes, Address At,
                                      Address FunctionBegin,
                                      bool IsPositionIndependent);

  llvm::ArrayRef<GuardedRange> ranges() const { return Ranges; }
  /// Null outside them all.
  const GuardedRange *rangeAt(Address At) const {
    const GuardedRange *R = llvm::partition_point(
        ranges(), [&](const GuardedRange &Each) { return Each.End <= At; });
    return R != ranges().end() && R->Begin <= At ? R : nullptr;
  }

  /// The same actions and types, for code that starts at \p Begin. The ranges
  /// are in order, and their landing pads lie after \p Begin.
  TableWriter write(Address Begin, llvm::ArrayRef<GuardedRange> Moved) const;

private:
  std::vector<GuardedRange> Ranges;
  uint8_t TypeEncoding;
  /// All that follows the ranges, and where in it the table of types ends.
  TableWriter Actions;
  uint64_t TypesEnd = 0;
};

} // namespace footfall::rewrite

#endif
