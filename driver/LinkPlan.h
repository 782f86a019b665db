// Turns footfall-link's arguments into the steps to take.

#ifndef FOOTFALL_DRIVER_LINKPLAN_H
#define FOOTFALL_DRIVER_LINKPLAN_H

#include "Flags.h"
#include "Installation.h"

#include "llvm/ADT/ArrayRef.h"

namespace footfall::driver {

struct LinkPlan {
  /// Such as "gcc", or "ccache" and "g++".
  std::vector<std::string> Program;
  std::vector<std::string> Arguments;
  /// They came in a response file, so they may be too long for a command line.
  bool NeedsResponseFile = false;

  /// The file to instrument. Empty if the command only has to be run.
  std::string Output;
  Flags Wanted;
  /// If there are any, the instrumented file is stripped with them.
  std::vector<std::string> StripOptions;
  /// Empty unless the link goes ahead without probes.
  std::string Warning;
};

llvm::Expected<LinkPlan> planLink(llvm::ArrayRef<const char *> Words,
                                  const Installation &Home);

} // namespace footfall::driver

#endif
