// Finds the profiles that a run has written.

#ifndef FOOTFALL_RUN_OUTPUTS_H
#define FOOTFALL_RUN_OUTPUTS_H

#include "trace/Trace.h"

#include "llvm/Support/Chrono.h"

#include <set>

namespace footfall::run {

class Outputs {
public:
  /// Make it before the run starts.
  Outputs();

  /// \p Process, and those that descend from it, belong to the run. It is in
  /// \p Directory, and has these values for the runtime's variables.
  void expect(trace::ProcessId Process, llvm::StringRef Directory,
              llvm::StringRef QuantifyOptions, llvm::StringRef FootfallOptions);

  /// In the order in which they began.
  std::vector<std::string> find() const;

private:
  llvm::sys::TimePoint<> Start;
  std::set<trace::ProcessId> Members;
  /// Patterns for glob(3).
  std::set<std::string> Places;
};

} // namespace footfall::run

#endif
