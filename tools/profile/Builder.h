// Adds the contents of files to a Profile.

#ifndef FOOTFALL_PROFILE_BUILDER_H
#define FOOTFALL_PROFILE_BUILDER_H

#include "profile/Placement.h"

namespace footfall::profile {

class Builder {
public:
  explicit Builder(ThreadFilter Wanted = nullptr) : Wanted(std::move(Wanted)) {}

  void add(const trace::Trace &File, llvm::StringRef Path);
  Profile finish();

private:
  ThreadFilter Wanted;
  Profile Out;
  Catalog Program{Out};
};

} // namespace footfall::profile

#endif
