// C++ names as the pass and the tools both spell them.

#ifndef FOOTFALL_INSTRUMENT_DEMANGLE_H
#define FOOTFALL_INSTRUMENT_DEMANGLE_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

namespace footfall::instrument {

/// Without the "@module" or "@module:part" that follows a name in a module.
inline std::string withoutModules(llvm::StringRef Whole) {
  std::string Name;
  for (llvm::StringRef Rest = Whole; !Rest.empty();) {
    auto [Before, After] = Rest.split('@');
    Name += Before;
    Rest = After;
    do
      Rest = Rest.drop_while([](char C) {
        return llvm::isAlnum(C) || C == '_' || C == '.' || !llvm::isASCII(C);
      });
    while (!Rest.starts_with("::") && Rest.consume_front(":"));
  }
  return Name;
}

inline std::string demangleCxx(llvm::StringRef Symbol) {
  const std::string Whole = llvm::demangle(Symbol);
  // A symbol's version has that sign too.
  return Symbol.contains('@') ? Whole : withoutModules(Whole);
}

/// Where a demangled name first has the type of a lambda, or npos.
inline size_t findLambda(llvm::StringRef Name) {
  return std::min(
      {Name.find("$_"), Name.find("{lambda"), Name.find("'lambda")});
}

} // namespace footfall::instrument

#endif
