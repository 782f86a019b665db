// Names for the new code, so that debuggers, perf and dladdr know it.

#ifndef FOOTFALL_REWRITE_ELF_SYMBOLTABLES_H
#define FOOTFALL_REWRITE_ELF_SYMBOLTABLES_H

#include "rewrite/elf/Output.h"

namespace footfall::rewrite {

/// The copy of the code that starts at Old.
struct Copy {
  llvm::StringRef Name;
  Address Old, Begin, End;
  /// Pointers to the function have to lead here.
  bool Replaces;
};

/// Adds a local symbol for each, in section \p Text.
void extendSymbolTable(Output &Out, llvm::ArrayRef<Copy> Copies, uint32_t Text);

/// A string table that only grows.
class StringTable {
public:
  explicit StringTable(llvm::StringRef Old) : Bytes(Old) {
    if (!Old.ends_with(llvm::StringRef("", 1)))
      Bytes += '\0';
  }
  uint32_t add(llvm::StringRef Text) {
    uint32_t Offset = Bytes.size();
    Bytes.append(Text) += '\0';
    return Offset;
  }
  std::string take() { return std::move(Bytes); }

private:
  std::string Bytes;
};

/// Writes the dynamic symbols again, with their versions and hash tables. Each
/// exported function gets a further symbol, for each copy, that no lookup
/// finds. Returns the index of the first of \p Imports, which are added too.
uint32_t extendDynamicSymbols(Output &Out, llvm::ArrayRef<Copy> Copies,
                              uint32_t Text,
                              llvm::ArrayRef<llvm::ELF::Elf64_Sym> Imports);

} // namespace footfall::rewrite

#endif
