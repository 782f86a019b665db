// The record has a fixed number of periods. When the set outgrows them, they
// are joined in pairs.

#include "waits/Activity.h"

using footfall::image::Activity;

namespace footfall::rt::activity {
namespace {

constexpr uint64_t ShortestPeriod = 2 * Millisecond;

Activity *Record;
/// The record has these too, but the process could change them there. The first
/// is zero until the set's first tick.
uint64_t Origin, PeriodNs;
/// Since the last tick.
Activity::Period Sums;
int64_t RunningNs;

void addTo(Activity::Period &To, const Activity::Period &More) {
  To.RunningNs += More.RunningNs;
  To.RunnableNs += More.RunnableNs;
  To.LockWaitNs += More.LockWaitNs;
}

/// Removes and returns one of \p Count equal shares.
Activity::Period takeShare(Activity::Period &From, uint64_t Count) {
  Activity::Period Share{From.RunningNs / Count, From.RunnableNs / Count,
                         From.LockWaitNs / Count};
  addTo(From, {-Share.RunningNs, -Share.RunnableNs, -Share.LockWaitNs});
  return Share;
}

void joinPairs() {
  for (uint32_t I = 1; I != Activity::NumPeriods; ++I)
    addTo(Record->Periods[I / 2], takeShare(Record->Periods[I], 1));
  Record->PeriodNs = PeriodNs *= 2;
}

bool begin(uint64_t At) {
  if (!Record) {
    Record = arena::allocateShared<Activity>();
    if (!Record)
      return false;
    Record->NumProcessors = countProcessors();
    arena::publish(Record, image::Kind::Activity);
  }
  Origin = At;
  Record->StartNs = readClock(CLOCK_REALTIME) - (readClock() - At);
  Record->PeriodNs = PeriodNs = ShortestPeriod;
  return true;
}

} // namespace

void reset() {
  Record = nullptr;
  clear();
}

void clear() {
  Origin = RunningNs = 0;
  Sums = {};
  if (!Record)
    return;
  __builtin_memset(Record->Periods, 0, sizeof(Record->Periods));
  __builtin_memset(Record->WithThreadsNs, 0, sizeof(Record->WithThreadsNs));
}

void addRunning(int64_t Ns) { RunningNs += Ns; }

void addWaiting(file::PartKind Cause, uint64_t Ns) {
  Sums.RunnableNs += Cause == file::PartKind::Runnable ? Ns : 0;
  Sums.LockWaitNs += Cause == file::PartKind::LockWait ? Ns : 0;
}

void endTick(uint64_t Begin, uint64_t End, uint64_t NumRunning) {
  Sums.RunningNs += larger<int64_t>(RunningNs, 0);
  RunningNs = smaller<int64_t>(RunningNs, 0);
  if (!Origin && !begin(Begin))
    return;
  Record->WithThreadsNs[smaller<uint64_t>(NumRunning, Activity::MostThreads)] +=
      End - Begin;
  while ((End - Origin) / PeriodNs >= Activity::NumPeriods)
    joinPairs();
  uint64_t Last = (End - Origin) / PeriodNs;
  for (uint64_t I = (Begin - Origin) / PeriodNs; I <= Last; ++I)
    addTo(Record->Periods[I], takeShare(Sums, Last + 1 - I));
}

} // namespace footfall::rt::activity
