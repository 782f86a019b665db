// Adds the contents of files to a Profile.

#ifndef FOOTFALL_PROFILE_BUILDER_H
#define FOOTFALL_PROFILE_BUILDER_H

#include "profile/CoarseContexts.h"
#include "profile/Placement.h"

namespace footfall::profile {

class Builder {
public:
  /// As in a Selection.
  explicit Builder(bool KeepsFlows = false) : Program(Out, KeepsFlows) {}

  void add(const trace::Trace &File, llvm::StringRef Path);
  Profile finish();

private:
  Profile Out;
  ValueTable Own;
  std::vector<SampledStep> Steps;
  Catalog Program;
  /// Of the sets.
  size_t NumWithCycles = 0;
};

} // namespace footfall::profile

#endif
