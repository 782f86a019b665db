// The sources that merged files hold. One path can have several versions.

#ifndef FOOTFALL_INPUT_SOURCECOPIES_H
#define FOOTFALL_INPUT_SOURCECOPIES_H

#include "profile/Profile.h"

#include "llvm/ADT/StringMap.h"

#include <map>

namespace footfall::input {

class SourceCopies {
public:
  void add(llvm::StringRef Path, llvm::StringRef Text);

  /// A version that was compiled, if there is one. Null if there is no copy, or
  /// if nothing tells which of several is meant.
  std::shared_ptr<const std::string> bestFor(const profile::File &F) const;

private:
  /// By path and digest.
  llvm::StringMap<std::map<std::string, std::shared_ptr<const std::string>>>
      Copies;
};

} // namespace footfall::input

#endif
