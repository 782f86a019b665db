// Any instruction as text, for a listing.

#ifndef FOOTFALL_REWRITE_DECODE_SPELLING_H
#define FOOTFALL_REWRITE_DECODE_SPELLING_H

#include "rewrite/Input.h"

namespace footfall::rewrite {

struct Spelling {
  uint8_t Size;
  /// As objdump would have it, in AT&T's order.
  std::string Text;
  /// Of a direct call or jump, or of an operand relative to %rip. Otherwise
  /// zero.
  Address Target;
  /// The next instruction may have to wait for it: it uses memory other than
  /// its frame's, or it divides. It does not jump.
  bool MayStall;
  /// It does nothing, or only puts a number in a whole register.
  bool IsConstant;
};

/// A byte that is no instruction is given alone. \p Bytes is not empty.
Spelling spell(llvm::StringRef Bytes, Address At);

} // namespace footfall::rewrite

#endif
