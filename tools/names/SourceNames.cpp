// Chooses the decoder for a symbol.

#include "names/SourceNames.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace footfall::names {

/// The demangler recurses, and a longer name could overflow the stack.
static constexpr size_t LongestDemangledSymbol = 16384;

std::string sourceName(StringRef Symbol, Language) {
  return Symbol.starts_with("_Z") && Symbol.size() <= LongestDemangledSymbol
             ? demangle(Symbol)
             : Symbol.str();
}

} // namespace footfall::names
