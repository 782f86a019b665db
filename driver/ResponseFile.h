// Writes arguments in the form that gcc, clang and the linkers read after "@".

#ifndef FOOTFALL_DRIVER_RESPONSEFILE_H
#define FOOTFALL_DRIVER_RESPONSEFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

namespace footfall::driver {

inline std::string responseFileText(llvm::ArrayRef<std::string> Words) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  for (const std::string &Word : Words) {
    llvm::sys::printArg(Out, Word, /*Quote=*/true);
    Out << '\n';
  }
  return Text;
}

} // namespace footfall::driver

#endif
