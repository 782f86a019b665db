// One profile after some filters, and what has been worked out from it.

#ifndef FOOTFALL_VIEWER_SESSION_SLICE_H
#define FOOTFALL_VIEWER_SESSION_SLICE_H

#include "analysis/graph/CallGraph.h"
#include "analysis/graph/GraphTrim.h"
#include "analysis/totals/Groups.h"
#include "analysis/totals/Threads.h"
#include "analysis/tree/CalleeTree.h"
#include "analysis/tree/CallerTree.h"
#include "viewer/session/Lazy.h"

namespace footfall::viewer {

using analysis::Index;
using analysis::None;
using analysis::Profile;

/// Any thread may have a part made. Only one may expand the trees.
class Slice {
public:
  explicit Slice(Profile P) : P(std::move(P)) {}

  const Profile P;

  const analysis::Flat &flat();
  analysis::CalleeTree &callees();
  analysis::CallerTree &callers();
  llvm::ArrayRef<analysis::Arc> arcs(analysis::Detail Level);
  /// Both are by site.
  std::vector<analysis::Arc> arcsAround(Index Function);
  std::vector<analysis::Arc> arcsInFile(Index File);
  const analysis::TrimmedGraph &trimmedGraph(analysis::Figure By);
  llvm::ArrayRef<analysis::Group> groups(analysis::GroupBy Kind);
  llvm::ArrayRef<analysis::ThreadRow> threads();

private:
  Lazy<analysis::Flat> Flat;
  Lazy<analysis::CalleeTree> Callees;
  Lazy<analysis::CallerTree> Callers;
  Lazy<std::vector<analysis::Arc>> Arcs[2];
  Lazy<analysis::TrimmedGraph> Graphs[std::size(analysis::AllFigures)];
  Lazy<std::vector<analysis::Group>> Groups[3];
  Lazy<std::vector<analysis::ThreadRow>> Threads;
};

/// Those of \p Arcs, which are sorted, that start at \p Caller.
llvm::ArrayRef<analysis::Arc> arcsFrom(llvm::ArrayRef<analysis::Arc> Arcs,
                                       Index Caller);

} // namespace footfall::viewer

#endif
