// The compiled code behind a profile: its units, their flow graphs, and the
// sums from which lines are counted.

#ifndef FOOTFALL_PROFILE_CODE_H
#define FOOTFALL_PROFILE_CODE_H

#include "profile/Profile.h"
#include "trace/UnitInfo.h"

#include <deque>

namespace footfall::profile {

/// A location of a function, in the profile's terms.
struct Place {
  Position Where;
  /// An index in InlinedNames, or None for the function's own lines.
  Index InlinedFrom = None;
};

/// A call in inlined code is shown where the caller's own source has it.
struct CallSite {
  Position Where;
  /// An index in InlinedSites, or None.
  Index Inlined = None;
};

/// Something that a function's probes count: a call site, an edge, or its
/// entries. Loading waits mostly for memory, so all that it needs is together.
struct Gauge {
  /// For a call site.
  CallSite At;
  /// Indirect wherever the slot itself stands for no callee, which includes a
  /// call of footfall_count.
  file::SiteKind Kind{};
  bool IsNamed = false, IsLibraryWork = false, IsTail = false;
  /// In the unit: a named site's string, or a private one's function.
  uint32_t Callee = 0;
  /// With a flow graph: its edge, the cycles that each count stands for, and
  /// its sum over all contexts.
  uint32_t Edge = 0;
  uint64_t Weight = 0, Sum = 0;
};

struct Unit;

/// One compiled copy of a function. It holds only what loading needs.
struct Body {
  Unit *InUnit = nullptr;
  Index Function = None;
  uint32_t NumSites = 0, NumCounters = 0;
  /// In the list of all gauges.
  uint32_t FirstGauge = 0;
  /// The call sites, the counters, and then the edges that count entries.
  std::vector<Gauge> Gauges;
  bool CountsEntries = false, HasGraph = false, HasTimeline = false,
       IsLocal = false;
  /// With a flow graph or inlined code, by location. The first is where the
  /// function starts.
  std::vector<Place> Places;

  /// Parses the rest, such as its flow graph.
  trace::FunctionInfo describe(bool WithNotes = false) const;
};

struct Unit {
  trace::PackedUnit Packed;
  /// Its functions are left out once the bodies have been made.
  trace::UnitInfo Info;
  std::vector<Body> Bodies;
  Index Module = None;
  std::shared_ptr<const Build> Built;
};

inline trace::FunctionInfo Body::describe(bool WithNotes) const {
  return InUnit->Packed.function(this - InUnit->Bodies.data(), WithNotes);
}

struct Code {
  std::deque<Unit> Units;
  /// Those that have a flow graph.
  std::vector<const Body *> Bodies;
  /// Whether the profile has its Flows.
  bool HasFlows = false;
  /// With Flows: for each of all the gauges, an index in Bodies.
  std::vector<Index> BodyOfGauge;
};

} // namespace footfall::profile

#endif
