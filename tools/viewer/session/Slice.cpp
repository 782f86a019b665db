// The answers sort for themselves, so any order will do here.

#include "viewer/session/Slice.h"
#include "analysis/graph/ArcsAround.h"

using namespace llvm;
using namespace footfall::analysis;

namespace footfall::viewer {

const analysis::Flat &Slice::flat() {
  return Flat.get([&] { return flatten(P); });
}

CalleeTree &Slice::callees() {
  return Callees.get([&] { return CalleeTree(P); });
}

CallerTree &Slice::callers() {
  return Callers.get([&] { return CallerTree(P, Order::Self); });
}

ArrayRef<Arc> Slice::arcs(Detail Level) {
  return Arcs[static_cast<size_t>(Level)].get(
      [&] { return buildCallGraph(P, Level); });
}

std::vector<Arc> Slice::arcsAround(Index Function) {
  const auto *All = Arcs[static_cast<size_t>(Detail::BySite)].peek();
  if (!All)
    return findArcsAround(P, Function);
  std::vector<Arc> Found;
  copy_if(*All, std::back_inserter(Found), [&](const Arc &A) {
    return A.Caller == Function || A.Callee == Function;
  });
  return Found;
}

std::vector<Arc> Slice::arcsInFile(Index File) {
  const auto *All = Arcs[static_cast<size_t>(Detail::BySite)].peek();
  if (!All)
    return findArcsInFile(P, File);
  std::vector<Arc> Found;
  copy_if(*All, std::back_inserter(Found),
          [&](const Arc &A) { return A.Site.File == File; });
  return Found;
}

const TrimmedGraph &Slice::trimmedGraph(Figure By) {
  return Graphs[static_cast<size_t>(By)].get(
      [&] { return trimGraph(P, flat(), arcs(Detail::ByFunction), By); });
}

ArrayRef<Group> Slice::groups(GroupBy Kind) {
  return Groups[static_cast<size_t>(Kind)].get(
      [&] { return buildGroups(P, flat(), Kind, Order::Self); });
}

ArrayRef<ThreadRow> Slice::threads() {
  return Threads.get([&] { return sumThreads(P, Order::Total); });
}

ArrayRef<Arc> arcsFrom(ArrayRef<Arc> Arcs, Index Caller) {
  return {
      partition_point(Arcs, [&](const Arc &A) { return A.Caller < Caller; }),
      partition_point(Arcs, [&](const Arc &A) { return A.Caller <= Caller; })};
}

} // namespace footfall::viewer
