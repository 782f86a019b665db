// Goes through all that the user's paths hold, a member at a time.

#ifndef FOOTFALL_INPUT_MEMBERS_H
#define FOOTFALL_INPUT_MEMBERS_H

#include "input/Load.h"
#include "trace/Member.h"

namespace footfall::input {

struct Walk {
  llvm::function_ref<llvm::Error(trace::Member &)> TakeMember;
  llvm::function_ref<void(llvm::StringRef Path, llvm::StringRef Text)>
      TakeSource;
  trace::Frames Frames = trace::Frames::Dropped;
  /// The file that a merge is to replace, if any.
  llvm::StringRef Output;
};

/// A merged file that was found in a directory, or is the output, is often
/// there beside the files that it was made from. It gives only what they lack.
llvm::Error forEachMember(const Selection &Wanted, const Walk &How);

/// For a member that is another tool's file. Errors name it.
llvm::Expected<profile::Profile> importMember(const trace::Member &M,
                                              llvm::StringRef Event);

} // namespace footfall::input

#endif
