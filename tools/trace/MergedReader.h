// Reads a merged file, a member at a time.

#ifndef FOOTFALL_TRACE_MERGEDREADER_H
#define FOOTFALL_TRACE_MERGEDREADER_H

#include "trace/Member.h"

namespace footfall::trace {

struct MemberVisitor {
  /// \p Done is how many bytes of the file have been read.
  llvm::function_ref<llvm::Error(Member &, uint64_t Done)> TakeMember;
  llvm::function_ref<void(llvm::StringRef Path, llvm::StringRef Text)>
      TakeSource;
};

/// Damage costs only the members that it touches, and is noted in the nearest
/// that is left. It is an error if none is.
llvm::Error readMerged(const std::shared_ptr<Source> &File,
                       llvm::StringRef Path, Frames Wanted,
                       MemberVisitor Visit);

} // namespace footfall::trace

#endif
