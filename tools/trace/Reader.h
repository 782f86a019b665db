// Reads a .footfall file, in either of its forms.

#ifndef FOOTFALL_TRACE_READER_H
#define FOOTFALL_TRACE_READER_H

#include "trace/Trace.h"

#include "llvm/Support/Error.h"

namespace footfall::trace {

/// A cut or damaged file gives what is intact, with Trace::Damage set. It is an
/// error if nothing is. Errors name the file.
llvm::Expected<Trace> readTrace(llvm::StringRef Path);

/// Only the facts about the process, which is much quicker.
llvm::Expected<Process> readProcess(llvm::StringRef Path);

/// As readTrace, for a file in memory. Errors do not name it. A timeline
/// refers to \p Bytes.
llvm::Expected<Trace> parseTrace(llvm::StringRef Bytes);

/// Whether \p Path is a regular file that starts as a profile does.
bool looksLikeProfile(llvm::StringRef Path);

} // namespace footfall::trace

#endif
