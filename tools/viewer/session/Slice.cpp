// Keeps the results of the analyses. The answers choose their own orders.

#include "viewer/session/Slice.h"

using namespace llvm;
using namespace footfall::analysis;

namespace footfall::viewer {

const analysis::Flat &Slice::flat() {
  return Flat.get([&] { return flatten(P); });
}

const AdviceList &Slice::advice() {
  return Advice.get([&] { return advise(P, flat()); });
}

ArrayRef<Arc> Slice::arcs(Detail Level) {
  return Arcs[static_cast<size_t>(Level)].get(
      [&] { return buildCallGraph(P, Level); });
}

std::vector<Arc> Slice::arcsIn(ArcScope Scope) {
  const auto *All = Arcs[static_cast<size_t>(Detail::BySite)].peek();
  if (!All)
    return buildCallGraph(P, Detail::BySite, Scope);
  std::vector<Arc> Found;
  copy_if(*All, std::back_inserter(Found),
          [&](const Arc &A) { return Scope.has(A.Caller, A.Callee, A.Site); });
  return Found;
}

const TrimmedGraph &Slice::trimmedGraph(MetricId By) {
  return Graphs[By].get(
      [&] { return trimGraph(P, flat(), arcs(Detail::ByFunction), By); });
}

ArrayRef<Group> Slice::groups(GroupBy Kind) {
  return Groups[static_cast<size_t>(Kind)].get(
      [&] { return buildGroups(P, flat(), Kind, {P.mainMetric()}); });
}

ArrayRef<ThreadRow> Slice::threads() {
  return Threads.get([&] { return sumThreads(P, {P.mainMetric()}); });
}

ArrayRef<Arc> arcsFrom(ArrayRef<Arc> Arcs, Index Caller) {
  return {
      partition_point(Arcs, [&](const Arc &A) { return A.Caller < Caller; }),
      partition_point(Arcs, [&](const Arc &A) { return A.Caller <= Caller; })};
}

} // namespace footfall::viewer
