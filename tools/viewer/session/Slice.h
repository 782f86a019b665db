// One profile after some filters, and what has been worked out from it.

#ifndef FOOTFALL_VIEWER_SESSION_SLICE_H
#define FOOTFALL_VIEWER_SESSION_SLICE_H

#include "analysis/advice/Advice.h"
#include "analysis/graph/GraphTrim.h"
#include "analysis/totals/Groups.h"
#include "analysis/totals/Threads.h"
#include "viewer/session/Roster.h"

#include <deque>

namespace footfall::viewer {

/// Any thread may have a part made.
class Slice {
  std::unique_ptr<Profile> Own;

public:
  /// \p Lent must outlive it.
  explicit Slice(const Profile *Lent) : P(*Lent), Graphs(P.Metrics.size()) {}
  explicit Slice(Profile Left)
      : Own(std::make_unique<Profile>(std::move(Left))), P(*Own),
        Graphs(P.Metrics.size()) {}

  const Profile &P;

  const analysis::Flat &flat();
  llvm::ArrayRef<analysis::Arc> arcs(analysis::Detail Level);
  /// By site. It is quicker once all of those have been made.
  std::vector<analysis::Arc> arcsIn(analysis::ArcScope Scope);
  const analysis::TrimmedGraph &trimmedGraph(MetricId By);
  llvm::ArrayRef<analysis::Group> groups(analysis::GroupBy Kind);
  llvm::ArrayRef<analysis::ThreadRow> threads();
  const analysis::AdviceList &advice();

private:
  Lazy<analysis::Flat> Flat;
  Lazy<std::vector<analysis::Arc>> Arcs[2];
  std::deque<Lazy<analysis::TrimmedGraph>> Graphs;
  Lazy<std::vector<analysis::Group>> Groups[3];
  Lazy<std::vector<analysis::ThreadRow>> Threads;
  Lazy<analysis::AdviceList> Advice;
};

/// Those of \p Arcs, which are sorted, that start at \p Caller.
llvm::ArrayRef<analysis::Arc> arcsFrom(llvm::ArrayRef<analysis::Arc> Arcs,
                                       Index Caller);

} // namespace footfall::viewer

#endif
