// Reads attributes of DWARF entries that dwz may have moved to a file of their
// own, which several programs share. LLVM does not follow such references.

#ifndef FOOTFALL_OBJECT_SHAREDENTRIES_H
#define FOOTFALL_OBJECT_SHAREDENTRIES_H

#include "object/ElfFile.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

namespace footfall::objects {

class SharedEntries {
public:
  explicit SharedEntries(const ElfFile &File);

  /// These three look also in what \p Die is an instance or a definition of.
  llvm::StringRef text(llvm::DWARFDie Die, llvm::dwarf::Attribute Name) const;
  uint64_t number(llvm::DWARFDie Die, llvm::dwarf::Attribute Name) const;
  /// It may be relative to the compiler's directory.
  std::string declarationFile(llvm::DWARFDie Die) const;

  llvm::DWARFDie follow(llvm::DWARFDie Die, llvm::dwarf::Attribute Name) const;

private:
  /// The entry that has it.
  llvm::DWARFDie holderOf(llvm::DWARFDie Die,
                          llvm::dwarf::Attribute Name) const;

  std::optional<ElfFile> Shared;
  std::unique_ptr<llvm::object::ObjectFile> Object;
  std::unique_ptr<llvm::DWARFContext> Context;
};

/// Nothing if it has none, or if that is missing or of another build.
std::optional<ElfFile> openSharedEntries(const ElfFile &File);

/// Null if LLVM cannot read the file. \p Object has to outlive the result.
std::unique_ptr<llvm::DWARFContext>
openDwarf(const ElfFile &File,
          std::unique_ptr<llvm::object::ObjectFile> &Object);

} // namespace footfall::objects

#endif
