// A function's instructions as they ran, with their time and their source
// lines.

#ifndef FOOTFALL_ANALYSIS_SOURCE_ASSEMBLY_H
#define FOOTFALL_ANALYSIS_SOURCE_ASSEMBLY_H

#include "analysis/graph/CallGraph.h"
#include "analysis/source/Lines.h"

#include "llvm/Support/Error.h"

namespace footfall::analysis {

struct AssemblyInstruction {
  uint64_t Address;
  /// The second names what it calls or refers to, if anything does.
  std::string Text, Label;
  bool IsProbe;
  /// Only the sampled metrics, as for a line.
  LineFigures Own;
  /// How often it called, if it is the only such call on its line.
  std::optional<uint64_t> Calls;
};

/// Neighbouring instructions of one source line.
struct AssemblyRun {
  /// An index in the listing's files, or None.
  Index File = None;
  uint32_t Line = 0;
  /// Empty for the function's own lines.
  std::string InlinedFrom;
  /// Of that line in this function, wherever its instructions are.
  LineFigures Whole;
  std::vector<AssemblyInstruction> Instructions;
};

struct AssemblyListing {
  /// Of the file that it was read from.
  std::string Path;
  /// Some may be unknown to the profile, and have no digests.
  std::vector<profile::File> Files;
  std::vector<AssemblyRun> Runs;
  /// Of all the probes' instructions.
  LineFigures Probes;
};

/// Whether instructions have it.
inline bool isSampledByAddress(const Profile &P, MetricId Of) {
  return P.AddressPeriodNs && !P.Metrics[Of].IsExact && Of != metric::Waiting;
}

/// It reads the function's binary, which has to be as it was in the run.
llvm::Expected<AssemblyListing> listAssembly(const Profile &P, Index Function);

/// Those that \p Query means and that ran, costliest first. An inlined one
/// stands for the functions that have its code.
llvm::Expected<std::vector<Index>> findAssemblyFunctions(const Profile &P,
                                                         const Flat &Figures,
                                                         llvm::StringRef Query);

} // namespace footfall::analysis

#endif
