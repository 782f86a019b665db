// One thread's time: how much the kernel says it ran and waited, and where the
// sampler's looks put that. Only the keeper uses it.

#ifndef FOOTFALL_RUNTIME_MEASURE_LEDGER_H
#define FOOTFALL_RUNTIME_MEASURE_LEDGER_H

#include "measure/Samples.h"
#include "system/ProcFs.h"

namespace footfall::rt {

class Ledger {
public:
  /// What has changed since the last visit.
  struct Interval {
    uint64_t WallNs, RanNs, ReadyNs;
    bool HasNewTurn;
  };

  Ledger() = default;
  /// The kernel's figure for a thread that is on a core lags by up to \p LagNs.
  Ledger(Thread &Of, uint64_t Tid, uint64_t LagNs)
      : Of(&Of), Tid(Tid), LagNs(static_cast<int64_t>(LagNs)) {}

  // One of these four follows each visit.
  void noteAsleep(const Interval &Since, Look Here);
  /// It is ready to run, where it slept.
  void noteWoken(const Interval &Since, Look Here);
  /// It waits for a core in the midst of its work.
  void notePreempted(const Interval &Since, Look Here);
  /// It is at work there. The looks are a moment apart.
  void noteWorking(const Interval &Since, const Look *Looks, uint32_t NumLooks);

  /// Whether it has run for too long to wait for a better look than the next.
  bool isOverdue(const Interval &Since) const;

  /// Adds waiting time that the kernel has no figure for, as a stop's.
  void addWaiting(Look At, uint64_t Ns) const {
    charge({At.Place}, Ns, Use::Sleep);
  }

  /// Where stacks are sampled, looks place no running time. This does.
  static void addSampled(Look At, uint64_t Ns, bool IsSample);

  /// These two move running time between threads, which wait for as much longer
  /// or less. The first gives up all that has no place yet.
  uint64_t giveUpRunning();
  void takeRunning(uint64_t Ns);

  /// What it has been charged that the kernel is yet to report.
  uint64_t advanceNs() const { return larger<int64_t>(-CreditNs, 0); }

  /// Places all that is still open. \p RanNs is what it ran after the last
  /// visit, if it has ended.
  void settle();
  void close(uint64_t RanNs);

  /// A thread's brief life can pass between two looks. The next one to use its
  /// record is of the same kind, and is given its running time.
  void inheritFrom(const Ledger &Earlier);

private:
  enum class Use : uint8_t { Running, Queue, Sleep };

  void open(const Interval &Since);
  void charge(Look At, uint64_t Ns, Use How) const;
  void run(Look At, uint64_t Ns);
  void wait(Look At, int64_t Ns, Use How = Use::Sleep);
  void count(Look At, bool IsRunning) const;
  void limitCredit(Look Here);

  Thread *Of = nullptr;
  uint64_t Tid = 0;
  int64_t LagNs = 0;
  /// What the kernel says it ran, less what it has been charged.
  int64_t CreditNs = 0;
  /// The rest of the wall time, less what it has been charged as waiting.
  int64_t BalanceNs = 0;
  /// For how long it has been ready or running at the last place, with no news
  /// from the kernel to say which.
  uint64_t HeldNs = 0;
  Look Last, LastWork, LastSleep;
  enum class Activity : uint8_t { Unseen, Asleep, Woken, Working } Was{};
};

} // namespace footfall::rt

#endif
