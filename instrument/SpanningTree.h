// Chooses the edges of a flow graph that get counters.
//
// Flow is conserved at every vertex, so counters are needed only on the edges
// off a spanning tree. The heaviest tree leaves them on the coldest edges.

#ifndef FOOTFALL_INSTRUMENT_SPANNINGTREE_H
#define FOOTFALL_INSTRUMENT_SPANNINGTREE_H

#include "footfall/format/File.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

#include <limits>
#include <numeric>
#include <tuple>
#include <vector>

namespace footfall::instrument {

/// The weight of an edge that has no place for a counter. Such edges must form
/// no cycle.
constexpr double CannotCount = std::numeric_limits<double>::infinity();

/// Kruskal's algorithm, over the edges whose counts are not known already. An
/// Edge has a From, a To and a Source. Returns how many get a counter.
template <typename Edge>
uint32_t chooseCounters(std::vector<Edge> &Edges,
                        llvm::ArrayRef<double> Weights, uint32_t NumVertices) {
  std::vector<uint32_t> Order(Edges.size());
  std::iota(Order.begin(), Order.end(), 0);
  llvm::sort(Order, [&](uint32_t A, uint32_t B) {
    return std::tie(Weights[B], A) < std::tie(Weights[A], B);
  });
  llvm::IntEqClasses Trees(NumVertices);
  uint32_t NumCounters = 0;
  for (uint32_t Index : Order) {
    Edge &E = Edges[Index];
    if (E.Source != file::EdgeSource::Derived)
      continue;
    if (Trees.findLeader(E.From) != Trees.findLeader(E.To)) {
      Trees.join(E.From, E.To);
    } else {
      E.Source = file::EdgeSource::Counter;
      ++NumCounters;
    }
  }
  return NumCounters;
}

} // namespace footfall::instrument

#endif
