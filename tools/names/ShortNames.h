// Shorter forms of demangled names.

#ifndef FOOTFALL_NAMES_SHORTNAMES_H
#define FOOTFALL_NAMES_SHORTNAMES_H

#include "llvm/ADT/StringRef.h"

namespace footfall::analysis {

/// Taking a name apart is slow. Few have this in them, and only those need it.
llvm::StringRef longestWord(llvm::StringRef Name);

/// True for Ada's "ledger.post", and false for C's "post.part.0".
bool hasDottedScopes(llvm::StringRef Name);

/// "void ns::f<int>(char) const" gives "ns::f<int>(char) const".
llvm::StringRef withoutReturnType(llvm::StringRef Name);

/// "void ns::f<int>(char) const" gives "ns::f<int>".
llvm::StringRef withoutSignature(llvm::StringRef Name);

/// "void ns::f<int>(char) const" gives "ns::f".
std::string plainName(llvm::StringRef Name);

/// "void ns::f<int>(char) const" gives "ns::f<...>".
std::string templateName(llvm::StringRef Name);

/// "void ns::Box<int>::f(char)" gives "ns::Box<int>", and "ledger.post" gives
/// "ledger". Empty if it has none.
llvm::StringRef scopeOf(llvm::StringRef Name);

/// Without the standard library's inline namespaces and tags, and anonymous
/// namespaces.
std::string tidyName(llvm::StringRef Name);

/// Puts "<...>" for each long list of template arguments that is inside \p Keep
/// others.
std::string abbreviateTemplates(llvm::StringRef Name, unsigned Keep = 0);

/// Whether \p Short is \p Name, tidied or not, with "<...>" and "(...)" for
/// some of its brackets' contents, and perhaps without its parameters.
bool abbreviates(llvm::StringRef Short, llvm::StringRef Name);

/// Drops what says least, step by step, until \p Name has at most \p Width
/// bytes.
std::string fitName(llvm::StringRef Name, size_t Width);

} // namespace footfall::analysis

#endif
