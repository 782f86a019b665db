// Metrics other than calls and time: what each one is, and how much of it each
// calling context has. All of it is safe in a signal handler.

#ifndef FOOTFALL_RUNTIME_MEASURE_METRICS_H
#define FOOTFALL_RUNTIME_MEASURE_METRICS_H

#include "tree/MissCache.h"
#include "tree/Threads.h"

namespace footfall::rt {

/// The name and the unit tell one metric from another.
struct MetricDescription {
  Slice Name, Unit;
  bool IsExact;
  file::Combining Combines;
};

/// Adds where the calling thread is now, and gives this set and all later ones
/// the metric, even if \p Amount is zero. Returns the node that it added to.
/// That is null if the amount is lost, which the set then says.
Node *addToMetric(const MetricDescription &What, uint64_t Amount);

/// A measure where the calling thread, \p T, is now, which was last cached with
/// that key or one like it. Null if there is none.
inline Node *cachedMeasure(const Thread &T, uint64_t Key) {
  const Slot *S = callInProgress(T);
  Node *N =
      __atomic_load_n(&FootfallMissCache.entryFor(S, Key), __ATOMIC_RELAXED);
  return N && N->Type == NodeKind::Measure && N->Index == arena::refOf(&T) &&
                 arena::at<Slot>(N->ParentSlot) == S
             ? N
             : nullptr;
}
inline void cacheMeasure(Node &Measure, uint64_t Key) {
  __atomic_store_n(
      &FootfallMissCache.entryFor(arena::at<Slot>(Measure.ParentSlot), Key),
      &Measure, __ATOMIC_RELAXED);
}

/// As addToMetric, for an exact count, with a cache. \p Name is not empty.
bool addToUserMetric(const char *Name, uint64_t Amount);

} // namespace footfall::rt

#endif
