// Shorter forms of demangled names.

#ifndef FOOTFALL_ANALYSIS_NAMES_H
#define FOOTFALL_ANALYSIS_NAMES_H

#include "llvm/ADT/StringRef.h"

namespace footfall::analysis {

/// True for Ada's "ledger.post", and false for C's "post.part.0".
bool hasDottedScopes(llvm::StringRef Name);

/// "void ns::f<int>(char) const" gives "ns::f<int>(char) const".
llvm::StringRef withoutReturnType(llvm::StringRef Name);

/// "void ns::f<int>(char) const" gives "ns::f<int>".
llvm::StringRef withoutSignature(llvm::StringRef Name);

/// "void ns::f<int>(char) const" gives "ns::f".
std::string plainName(llvm::StringRef Name);

/// Drops what says least, step by step, until \p Name has at most \p Width
/// bytes.
std::string fitName(llvm::StringRef Name, size_t Width);

} // namespace footfall::analysis

#endif
