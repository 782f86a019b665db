// Reads the profiles of other tools, whose format is told by their content.

#ifndef FOOTFALL_IMPORT_IMPORT_H
#define FOOTFALL_IMPORT_IMPORT_H

#include "profile/Profile.h"

namespace footfall::imports {

/// How much of a file its format is told by.
constexpr size_t TellingBytes = size_t{64} << 10;

enum class Likeness : uint8_t {
  None,
  /// Other files can look like this by chance.
  Weak,
  Strong,
};

/// Whether a file that begins with \p Start is in a format that can be read.
Likeness recognise(llvm::StringRef Start);

/// What may have to be said about a file besides its bytes.
struct Hints {
  /// Which figure to read, where there are several. Empty for the usual one.
  llvm::StringRef Event;
  /// For gmon.out: from encodeSymbols.
  llvm::StringRef Symbols;
};

/// A cut file gives what is intact, with Set::Damage set. The sets have no
/// path, and errors do not name the file.
llvm::Expected<profile::Profile> importProfile(llvm::StringRef Bytes,
                                               const Hints &Given = {});

/// For a file that is not recognised. It names the tool that can convert the
/// file, if there is one.
llvm::Error unknownFormat(llvm::StringRef Start);

} // namespace footfall::imports

#endif
