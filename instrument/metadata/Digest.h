// The digest of a source file for which the compiler gave none.

#ifndef FOOTFALL_INSTRUMENT_METADATA_DIGEST_H
#define FOOTFALL_INSTRUMENT_METADATA_DIGEST_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Chrono.h"

namespace footfall::metadata {

/// For a file that was modified after it was compiled. No text has this MD5.
constexpr auto Outdated =
    llvm::StringLiteral::withInnerNUL("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0");

/// The latest possible time if there is no such file.
llvm::sys::TimePoint<> modificationTime(llvm::StringRef Path);

/// 16 bytes; Outdated if the file is newer than \p Compiled; or empty if it
/// cannot be read.
std::string digestFile(llvm::StringRef Path, llvm::sys::TimePoint<> Compiled);

} // namespace footfall::metadata

#endif
