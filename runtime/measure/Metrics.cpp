// A metric is a record in the arena. Its amount at one slot is a node that
// hangs from that slot, and counts the amount as another node counts entries.
// So a pause, a clear, a save, a fork or a kill treats amounts just as it does
// calls.
//
// The miss cache remembers the node by the slot and the name's address. That is
// only a hint, since the memory may hold another name by now, so the text is
// compared every time. A forked child's cache is empty, and so is its set of
// metrics.

#include "measure/Metrics.h"
#include "arena/SearchTree.h"
#include "tree/CallTree.h"
#include "x86_64/Instructions.h"

using footfall::image::Metric;

namespace footfall::rt {
namespace {

constexpr uint64_t LongestName = uint64_t{1} << 20;

Metric *makeMetric(const MetricDescription &What) {
  Ref Name = arena::addText(What.Name), Unit = arena::addText(What.Unit);
  auto *M = Name && Unit ? arena::allocateShared<Metric>() : nullptr;
  if (M) {
    *M = {{}, Name, Unit, What.IsExact, What.Combines};
    arena::publish(M, image::Kind::Metric);
  }
  return M;
}

Metric *findMetric(const MetricDescription &What) {
  if (What.Name.size() > LongestName)
    return nullptr;
  return findOrAdd<Metric>(
      arena::roots().Metrics, mixHash(hashOf(What.Name)),
      [&](const Metric &M) {
        return arena::text(M.Name) == What.Name &&
               arena::text(M.Unit) == What.Unit;
      },
      [&] { return makeMetric(What); });
}

bool hasName(const Node &Measure, const char *Name) {
  const Metric &M = *arena::at<Metric>(Measure.Owner);
  for (const char *Own = arena::at<image::Text>(M.Name)->chars(); *Own == *Name;
       ++Own, ++Name)
    if (!*Own)
      return true;
  return false;
}

[[gnu::noinline]] bool addAndCache(const char *Name, uint64_t Amount) {
  Node *Measure =
      addToMetric({Name, "count", true, file::Combining::Sum}, Amount);
  if (Measure)
    cacheMeasure(*Measure, addressOf(Name));
  return Measure;
}

} // namespace

Node *addToMetric(const MetricDescription &What, uint64_t Amount) {
  Thread *T = currentThread(/*Function=*/0);
  Metric *M = T ? findMetric(What) : nullptr;
  Node *Measure = M ? findMeasure(*T, arena::refOf(M)) : nullptr;
  if (Measure)
    addAsOneInstruction(Measure->Self.Count, Amount);
  else
    arena::noteLoss(file::DroppedAmounts);
  return Measure;
}

bool addToUserMetric(const char *Name, uint64_t Amount) {
  if (const Thread *T = ThisThread) {
    if (Node *N = cachedMeasure(*T, addressOf(Name));
        N && !N->NumCounters && hasName(*N, Name)) {
      addAsOneInstruction(N->Self.Count, Amount);
      return true;
    }
  }
  return addAndCache(Name, Amount);
}

} // namespace footfall::rt
