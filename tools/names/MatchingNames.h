// What is left of a name when all that can differ between builds, compilers and
// demanglers is taken out.

#ifndef FOOTFALL_NAMES_MATCHINGNAMES_H
#define FOOTFALL_NAMES_MATCHINGNAMES_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace footfall::analysis {

struct Stem {
  llvm::StringRef Text;
  /// The name was that of a part of the function, and not of a whole copy.
  bool IsPiece = false;
};

/// "f.part.0.isra.1", "f() [clone .cold]" and "f@plt" give "f" or "f()".
Stem stemOf(llvm::StringRef NameOrSymbol);

enum class Spelling : uint8_t { Whole, NoSignature, NoTemplateArguments };

/// The same for "int f<T<int> >(int)" and "f<T<int>>.part.0(int)".
std::string neutralName(llvm::StringRef Name, Spelling Kept);

/// "libz.so.1.3" and "libz-1.2.so" give "libz.so".
std::string withoutVersion(llvm::StringRef ModuleName);

} // namespace footfall::analysis

#endif
