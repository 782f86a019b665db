// The old profile of a comparison is read just as the new one is.

#include "cli/options/ViewerOptions.h"

using namespace llvm;

namespace footfall::cli {

void ViewerOptions::declare(std::vector<Option> &Options, StringRef Suffix) {
  Options.push_back(
      {"--base", ("Compare with this older profile; repeatable" + Suffix).str(),
       &Base, "PATH"});
  Options.push_back(
      {"--source-root",
       ("Also allow sources to be read below here; repeatable" + Suffix).str(),
       &Roots, "DIR"});
}

StringRef ViewerOptions::firstGiven() const {
  return !Base.empty() ? "--base" : !Roots.empty() ? "--source-root" : "";
}

Expected<std::optional<profile::Profile>>
ViewerOptions::loadBase(InputOptions Inputs) const {
  if (Base.empty())
    return std::nullopt;
  Inputs.Files.Paths = Base;
  // A filter may name what only the new one has.
  Inputs.Filters.MayMatchNothing = true;
  return Inputs.load();
}

} // namespace footfall::cli
