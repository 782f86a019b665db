// Opens what a process had mapped, by the name that the kernel gave it.

#ifndef FOOTFALL_OBJECT_MAPPEDFILES_H
#define FOOTFALL_OBJECT_MAPPEDFILES_H

#include "object/ElfFile.h"

namespace footfall::objects {

/// The code that the kernel lends to each process.
constexpr llvm::StringLiteral Vdso = "[vdso]";

/// For the vDSO, it is the running kernel's.
std::optional<ElfFile> openMapped(llvm::StringRef Path);

} // namespace footfall::objects

#endif
