// The formats of footfall export, and the options that each takes.

#ifndef FOOTFALL_CLI_COMMANDS_EXPORTFORMATS_H
#define FOOTFALL_CLI_COMMANDS_EXPORTFORMATS_H

#include "analysis/graph/GraphTrim.h"
#include "analysis/timeline/Replay.h"
#include "cli/options/ViewerOptions.h"
#include "export/Csv.h"
#include "viewer/session/Opening.h"

namespace footfall::cli {

/// What was asked for, and the profile after its filters.
struct ExportRequest {
  profile::Profile P;
  profile::MetricId Metric = profile::metric::Time;
  exports::Split By = exports::Split::Nothing;
  exports::Table Rows = exports::Table::Functions;
  unsigned NumCostliest = analysis::DefaultCostliest;
  bool ShortensNames = false;
  std::string Executable;
  analysis::PathMap Sources;
  analysis::Excerpt Part;
  ViewerOptions Viewer;
  /// For the viewer, in place of P.
  viewer::Opening Page;
};

struct ExportFormat {
  enum Trait : uint16_t {
    TakesMetric = 1 << 0,
    TakesBy = 1 << 1,
    TakesTable = 1 << 2,
    TakesTop = 1 << 3,
    TakesSourceMap = 1 << 4,
    /// It takes a replay's flags.
    IsTimeline = 1 << 5,
    IsBinary = 1 << 6,
    HasLines = 1 << 7,
    TakesNames = 1 << 8,
    IsViewer = 1 << 9,
    /// It has no counts for lines, but has what was measured there.
    HasTimedLines = 1 << 10,
  };

  using Writer = std::function<void(llvm::raw_fd_ostream &)>;

  llvm::StringLiteral Name;
  unsigned Traits;
  /// Does all that can fail before the output is opened. The writer refers to
  /// the request.
  llvm::Expected<Writer> (*Prepare)(ExportRequest &);
};

llvm::ArrayRef<ExportFormat> exportFormats();

} // namespace footfall::cli

#endif
