// Puts the new code and all its tables into the output.

#ifndef FOOTFALL_REWRITE_LAYOUT_H
#define FOOTFALL_REWRITE_LAYOUT_H

#include "rewrite/describe/Units.h"
#include "rewrite/elf/Output.h"

namespace footfall::rewrite {

llvm::Error layOut(const Module &M, llvm::ArrayRef<Plan> Plans,
                   const Identities &Known, Sources &Debug,
                   llvm::StringRef RuntimeDirectory, Output &Out);

} // namespace footfall::rewrite

#endif
