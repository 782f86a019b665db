// A comparison of two profiles, as text, Markdown or JSON.

#ifndef FOOTFALL_REPORT_DIFF_DIFF_H
#define FOOTFALL_REPORT_DIFF_DIFF_H

#include "analysis/diff/DiffCaveats.h"
#include "analysis/diff/DiffGate.h"
#include "analysis/diff/DiffLines.h"
#include "report/format/Table.h"

namespace footfall::report {

enum class DiffView : uint8_t { Flat, Tree, Lines };

struct DiffReport {
  const analysis::Diff &Diff;
  analysis::DiffSources &Sources;
  std::vector<analysis::Caveat> Caveats;
  std::optional<analysis::Gate> Gate;
  DiffView View = DiffView::Flat;
  analysis::DiffOrder By;
  /// The most rows of a table, and the most functions to explain.
  size_t Limit = SIZE_MAX, NumExplained = 0;
  /// Ids to explain in place of those that changed most.
  std::vector<profile::Index> Explained;
  bool ShowsUnchanged = false;
};

class DiffWriter;

void printDiff(DiffWriter &To, const DiffReport &Report);
/// The warnings, and the gate's verdict unless it is a plain pass.
void printDiffAlerts(DiffWriter &To, const DiffReport &Report);
/// docs/diff.md lists its fields.
void printDiffJson(llvm::raw_ostream &Out, const DiffReport &Report);

} // namespace footfall::report

#endif
