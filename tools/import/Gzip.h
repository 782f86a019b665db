// Undoes gzip, within a limit.

#ifndef FOOTFALL_IMPORT_GZIP_H
#define FOOTFALL_IMPORT_GZIP_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace footfall::imports {

inline bool isGzip(llvm::StringRef Start) {
  return Start.starts_with("\x1f\x8b");
}

struct Gunzipped {
  std::string Bytes;
  /// It ended where it should, and passed its check.
  bool IsWhole = false;
};

/// Stops at the first fault, or soon after \p Most bytes.
Gunzipped gunzip(llvm::StringRef Compressed, uint64_t Most);

bool gunzippedSizeExceeds(llvm::StringRef Compressed, uint64_t Most);

} // namespace footfall::imports

#endif
