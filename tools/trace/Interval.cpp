// A record keeps its id for as long as its process lives, and its figures only
// grow until the set is saved or cleared.

#include "trace/Interval.h"

using namespace llvm;

namespace footfall::trace {

static void takeOff(uint64_t &Value, uint64_t Before) {
  Value -= std::min(Value, Before);
}

template <typename Record, typename... Field>
static void subtract(std::vector<Record> &Now,
                     const std::vector<Record> &Before, Field... Fields) {
  for (Record &Each : Now)
    if (const Record *Old = findRecord(Before, Each.Self))
      (takeOff(Each.*Fields, Old->*Fields), ...);
}

static void subtractCounts(Trace &Now, const Trace &Before) {
  for (Node &N : Now.Nodes) {
    const Node *Old = findRecord(Before.Nodes, N.Self);
    if (!Old)
      continue;
    takeOff(N.Entries, Old->Entries);
    ArrayRef<Slot> Rest = Before.slotsOf(*Old);
    for (Slot &S : MutableArrayRef(Now.Slots).slice(N.FirstSlot, N.NumSlots)) {
      Rest = Rest.drop_while(
          [&](const Slot &Each) { return Each.Number < S.Number; });
      if (!Rest.empty() && Rest[0].Number == S.Number)
        takeOff(S.Count, Rest[0].Count);
    }
    for (auto [Count, Earlier] :
         zip(MutableArrayRef(Now.Counters).slice(N.FirstCounter, N.NumCounters),
             Before.countersOf(*Old)))
      takeOff(Count, Earlier);
  }
}

static bool wasCleared(const Trace &Now, const Trace &Before) {
  const std::optional<Activity> &New = Now.Waited.Threads,
                                &Old = Before.Waited.Threads;
  return Now.Run.ElapsedNs < Before.Run.ElapsedNs ||
         (New && Old && New->StartNs != Old->StartNs);
}

void Intervals::subtractEarlier(Trace &Now) {
  std::pair Key(Now.Run.Lineage.front(), Now.Run.SaveNumber);
  Now.Timeline = nullptr;
  Latest[Key] = Now;
  auto Found = Earlier.find(Key);
  if (Found == Earlier.end() || wasCleared(Now, Found->second))
    return;
  const Trace &Before = Found->second;
  takeOff(Now.Run.ElapsedNs, Before.Run.ElapsedNs);
  subtractCounts(Now, Before);
  subtract(Now.Samples, Before.Samples, &Sample::Count, &Sample::RunningNs,
           &Sample::WaitingNs, &Sample::ExcludedNs);
  subtract(Now.Measures, Before.Measures, &Measure::Amount);
  subtract(Now.Sampled.Hits, Before.Sampled.Hits, &Hit::Count, &Hit::Amount);
  erase_if(Now.Sampled.Hits, [](const Hit &H) { return !H.Amount; });
  subtract(Now.Waited.Parts, Before.Waited.Parts, &Part::Ns);
  erase_if(Now.Waited.Parts, [](const Part &P) { return !P.Ns; });
  subtract(Now.Allocated.Sites, Before.Allocated.Sites, &HeapSite::Bytes,
           &HeapSite::Temporaries, &HeapSite::Regrowths);
  for (HeapSite &S : Now.Allocated.Sites)
    if (const HeapSite *Old = findRecord(Before.Allocated.Sites, S.Self))
      for (auto [Count, Earlier] : zip_equal(S.BySize, Old->BySize))
        takeOff(Count, Earlier);
  // Its periods do not start where the interval does.
  if (Now.Waited.Threads)
    Now.Waited.Threads = Activity{0, 0, Now.Waited.Threads->NumProcessors};
}

} // namespace footfall::trace
