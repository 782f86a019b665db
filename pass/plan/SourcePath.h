// The one spelling of a source file's path that patterns and profiles use.

#ifndef FOOTFALL_PASS_PLAN_SOURCEPATH_H
#define FOOTFALL_PASS_PLAN_SOURCEPATH_H

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

namespace footfall::pass {

inline std::string sourcePath(const llvm::DIFile *File) {
  if (!File)
    return {};
  llvm::SmallString<256> Path;
  if (!llvm::sys::path::is_absolute(File->getFilename()))
    Path = File->getDirectory();
  llvm::sys::path::append(Path, File->getFilename());
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

/// Null if the module has no source locations.
inline const llvm::DIFile *mainFile(const llvm::Module &M) {
  // Module::debug_compile_units would skip a unit that only tracks locations.
  const llvm::NamedMDNode *Units = M.getNamedMetadata("llvm.dbg.cu");
  return Units && Units->getNumOperands() != 0
             ? llvm::cast<llvm::DICompileUnit>(Units->getOperand(0))->getFile()
             : nullptr;
}

inline std::string sourcePath(const llvm::Module &M) {
  return mainFile(M) ? sourcePath(mainFile(M)) : M.getSourceFileName();
}

} // namespace footfall::pass

#endif
