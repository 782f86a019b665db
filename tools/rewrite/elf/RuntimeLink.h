// Makes the file load the runtime, as if it had been linked with it.

#ifndef FOOTFALL_REWRITE_ELF_RUNTIMELINK_H
#define FOOTFALL_REWRITE_ELF_RUNTIMELINK_H

#include "rewrite/elf/SymbolTables.h"

namespace footfall::rewrite {

constexpr llvm::StringLiteral RuntimeName = "libfootfall_rt.so";

class RuntimeLink {
public:
  /// Adds the new dynamic section, still blank, to the newest segment. \p
  /// Imports is where the loader is to put the thread's offset and the helpers.
  RuntimeLink(Output &Out, Address Imports, llvm::StringRef RuntimeDirectory);

  Address oldDynamic() const { return Old; }
  Address newDynamic() const { return Dynamic.address(); }

  /// Adds the symbols, strings and relocations to the newest segment.
  void addTables(llvm::ArrayRef<Copy> Copies, uint32_t Text);

  /// Once every section has its address.
  void finish(Address Initialiser);

private:
  void set(int64_t Tag, uint64_t Value);
  void addDependency();
  void readdress(llvm::MutableArrayRef<llvm::ELF::Elf64_Rela> Eager,
                 llvm::ArrayRef<Copy> Copies);

  Output &Out;
  const ElfFile &In;
  Address Imports, Old;
  std::string Directory;
  std::vector<llvm::ELF::Elf64_Dyn> Tags;
  StringTable Strings;
  Output::Entry &Dynamic;
};

} // namespace footfall::rewrite

#endif
