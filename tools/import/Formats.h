// The importers. Each can tell its format from the start of a file, and reads
// a whole file into a draft. Text reaches them as tidyText leaves it.

#ifndef FOOTFALL_IMPORT_FORMATS_H
#define FOOTFALL_IMPORT_FORMATS_H

#include "import/Draft.h"
#include "import/GmonFile.h"
#include "import/Import.h"
#include "import/PprofFile.h"

namespace footfall::imports {

bool isCallgrind(llvm::StringRef Start);
llvm::Error readCallgrind(llvm::StringRef Text, const Hints &Given, Draft &To);

bool isFolded(llvm::StringRef Start);
llvm::Error readFolded(llvm::StringRef Text, const Hints &Given, Draft &To);

bool isFunctionCheck(llvm::StringRef Start);
llvm::Error readFunctionCheck(llvm::StringRef Text, const Hints &Given,
                              Draft &To);

llvm::Error readGmon(llvm::StringRef Bytes, const Hints &Given, Draft &To);

/// For both of gprof's formats.
constexpr llvm::StringLiteral GprofCycleNote =
    "As in gprof, the total of a function in a cycle leaves out the cycle's "
    "other functions.";

bool isGprofText(llvm::StringRef Start);
llvm::Error readGprofText(llvm::StringRef Text, const Hints &Given, Draft &To);

bool isPalmEmulator(llvm::StringRef Start);
llvm::Error readPalmEmulator(llvm::StringRef Text, const Hints &Given,
                             Draft &To);

/// \p Bytes are from PerfSamples::encode.
llvm::Error readPerfData(llvm::StringRef Bytes, const Hints &Given, Draft &To);

bool isPerfScript(llvm::StringRef Start);
llvm::Error readPerfScript(llvm::StringRef Text, const Hints &Given, Draft &To);

llvm::Error readPprof(llvm::StringRef Bytes, const Hints &Given, Draft &To);

} // namespace footfall::imports

#endif
