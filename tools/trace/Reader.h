// Reads the .footfall file of one set, finished or live.

#ifndef FOOTFALL_TRACE_READER_H
#define FOOTFALL_TRACE_READER_H

#include "trace/Member.h"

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

/// As readTrace, for an open file. Neither errors nor the result name it.
llvm::Expected<Member> readMember(const std::shared_ptr<Source> &File,
                                  Frames Wanted);

enum class FileKind : uint8_t { Other, Single, Merged };

/// By its header alone.
FileKind kindOf(const Source &File);
/// Other for anything but a regular file.
FileKind kindOf(llvm::StringRef Path);

inline bool looksLikeProfile(llvm::StringRef Path) {
  return kindOf(Path) != FileKind::Other;
}

/// With the path in front.
llvm::Error inFile(llvm::StringRef Path, llvm::Error Fault);

} // namespace footfall::trace

#endif
