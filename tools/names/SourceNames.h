// From a linker's symbol to the name that its programmer wrote.

#ifndef FOOTFALL_NAMES_SOURCENAMES_H
#define FOOTFALL_NAMES_SOURCENAMES_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace footfall::names {

enum class Language : uint8_t {
  /// Only encodings that cannot be mistaken are decoded.
  Unknown,
  /// C, C++, and anything else that is neither Ada nor Fortran.
  Other,
  Ada,
  Fortran,
  /// Not known, but the module has Ada in it.
  MaybeAda,
};

/// The symbol itself, if there is nothing to decode.
std::string sourceName(llvm::StringRef Symbol, Language Of = Language::Unknown);

} // namespace footfall::names

#endif
