// Adds the contents of files to a Profile.

#ifndef FOOTFALL_PROFILE_BUILDER_H
#define FOOTFALL_PROFILE_BUILDER_H

#include "profile/CoarseContexts.h"
#include "profile/addresses/Stacks.h"

namespace footfall::profile {

class Builder {
public:
  /// As in a Selection.
  explicit Builder(bool KeepsFlows = false) : Program(Out, KeepsFlows) {}

  void add(const trace::Trace &File, llvm::StringRef Path,
           const trace::CodeFacts &Facts = {});
  Profile finish();

private:
  Profile Out;
  ValueTable Own;
  std::vector<SampledStep> Steps;
  SampledStacks Sampled;
  Catalog Program;
  /// Of the sets.
  size_t NumWithCycles = 0;
  bool LacksCauses = false;
  /// By lock: the function that made it, or None.
  std::vector<Index> Makers;
};

} // namespace footfall::profile

#endif
