// Many comparisons in one table, such as one for each benchmark.

#ifndef FOOTFALL_REPORT_DIFF_DIFFCASES_H
#define FOOTFALL_REPORT_DIFF_DIFFCASES_H

#include "analysis/diff/DiffGate.h"
#include "report/diff/DiffWriter.h"

namespace footfall::report {

struct DiffCase {
  std::string Name;
  /// Gone or New if only one side has it. It then has nothing more.
  analysis::Mark Is = analysis::Mark::Same;
  profile::Metric Of;
  /// For this many iterations.
  analysis::Change Total;
  uint64_t Iterations = 1;
  /// Whose own cost grew most, if the total did.
  std::string Culprit;
  std::optional<analysis::Verdict> Verdict;
  /// The metrics whose limits it passed.
  std::vector<std::string> Failed;
  bool IsSlower = false;
  /// The texts of its caveats.
  std::vector<std::string> Warnings;
  /// Why it has nothing more, if both sides have it.
  std::string Refusal;

  static DiffCase of(std::string Name, const analysis::Diff &D,
                     const std::optional<analysis::Gate> &Gate,
                     analysis::GateRules Rules);
};

void printCases(DiffWriter &To, llvm::ArrayRef<DiffCase> Cases);
/// With \p ShowsPass, also if none failed.
void printCasesVerdict(DiffWriter &To, llvm::ArrayRef<DiffCase> Cases,
                       bool ShowsPass);
/// docs/diff.md lists its fields.
void printCasesJson(llvm::raw_ostream &Out, llvm::ArrayRef<DiffCase> Cases);

} // namespace footfall::report

#endif
