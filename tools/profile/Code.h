// The compiled code behind a profile: its units, their flow graphs, and the
// sums from which lines are counted.

#ifndef FOOTFALL_PROFILE_CODE_H
#define FOOTFALL_PROFILE_CODE_H

#include "profile/FlowSolver.h"
#include "profile/Profile.h"

#include <deque>

namespace footfall::profile {

/// A location of a function, in the profile's terms.
struct Place {
  Position Where;
  /// An index in InlinedNames, or None for the function's own lines.
  Index InlinedFrom = None;
};

/// One compiled copy of a function.
struct Body {
  const trace::FunctionInfo *Info;
  Index Function;

  /// Empty at function granularity, and so is all that follows.
  std::optional<FlowSolver> Solver;
  /// The edges that are measured, and for each edge its weight and its sum.
  std::vector<uint32_t> EntryEdges, SiteEdges, CounterEdges;
  std::vector<uint64_t> Weights, Sums;
  /// By location. The first is where the function starts.
  std::vector<Place> Places;
  /// In the list of all edges.
  uint32_t FirstEdge = 0;
};

struct Unit {
  std::unique_ptr<trace::UnitInfo> Info;
  std::vector<Body> Bodies;
  Index Module = None;
};

struct Code {
  std::deque<Unit> Units;
  /// Those that have a flow graph.
  std::vector<const Body *> Bodies;
  /// Whether the profile has its Flows.
  bool HasFlows = false;
  /// With Flows: for each of all the edges, an index in Bodies.
  std::vector<Index> BodyOfEdge;
};

} // namespace footfall::profile

#endif
