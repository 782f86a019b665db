// Works out which files the user means.

#ifndef FOOTFALL_PROFILE_INPUTS_H
#define FOOTFALL_PROFILE_INPUTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace footfall::profile {

/// Each file once. With no paths, the newest run in the current directory.
llvm::Expected<std::vector<std::string>>
findInputs(llvm::ArrayRef<std::string> Paths);

} // namespace footfall::profile

#endif
