// Works out which files the user means.

#ifndef FOOTFALL_INPUT_INPUTS_H
#define FOOTFALL_INPUT_INPUTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>

namespace footfall::input {

struct InputFile {
  std::string Path;
  /// False if it was found in a directory.
  bool IsNamed;
};

/// Each file once. With no paths, the newest run in the current directory.
llvm::Expected<std::vector<InputFile>>
findInputs(llvm::ArrayRef<std::string> Paths);

/// The profiles below \p Directory, by their own directory's path within it.
using Cases = std::map<std::string, std::vector<std::string>>;
llvm::Expected<Cases> findCases(llvm::StringRef Directory);

/// Enough to tell its format by. Empty for anything but a regular file, since a
/// pipe can be read only once.
std::string startOf(llvm::StringRef Path);

} // namespace footfall::input

#endif
