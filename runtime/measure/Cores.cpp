// A thread leaves its core where it sleeps, and where it wakes another, and on
// a crowded machine it stays there for long. So a look is a fair sample of its
// running time only if it is on a core, or if the keeper has taken that.

#include "measure/Cores.h"

namespace footfall::rt {
namespace {

/// The most between one thread's leaving a core and the next one's coming.
constexpr uint64_t HandOver = 2 * Microsecond;
/// A thread that lacks a core for less than one part in this need not be asked.
constexpr uint64_t TimeOverAbsence = 8;
/// Threads sleep at a place where one is asleep for this many that are ready.
constexpr int ReadyForAsleep = 16;

/// For a thread that is ready at \p S, and may have no core.
bool hasJustWoken(Sample *S) {
  if (!S || (!S->SleepsFor && !isMeantToWait(*S)))
    return false;
  S->SleepsFor -= S->SleepsFor != 0;
  return true;
}

} // namespace

Cores::Tenancy Cores::find(const Watched &W, const Ledger::Interval &Since) {
  if (!W.Seen.NumTurns ||
      Since.RanNs >= Since.WallNs - Since.WallNs / TimeOverAbsence)
    return Tenancy::HadOne;
  if (!Since.RanNs && !Since.HasNewTurn)
    return Tenancy::Unchanged;
  const Switches Left = W.Files.switches();
  if (!Left.LastNs)
    return Tenancy::Unknown;
  if (W.Seen.NumTurns > Left.Count)
    return Tenancy::HadOne;
  CameAtNs = CameAtNs ? CameAtNs : ownSwitches().LastNs;
  return CameAtNs - Left.LastNs <= HandOver ? Tenancy::HadOne
                                            : Tenancy::HadNone;
}

void Cores::judge(Watched &W, const Ledger::Interval &Since, Tenancy Core) {
  auto *S = arena::at<Sample>(W.Last.Place);
  if (W.State != 'R') {
    W.Is = Doing::Sleep;
    if (S)
      S->SleepsFor = smaller(S->SleepsFor + ReadyForAsleep, UINT8_MAX);
  } else if (Core == Tenancy::Unchanged) {
    W.Is = W.Is == Doing::Sleep ? Doing::Woken : W.Is;
  } else if (Core != Tenancy::HadOne && hasJustWoken(S)) {
    W.Is = Doing::Woken;
  } else {
    W.Is = Core == Tenancy::HadNone && !W.Time.isOverdue(Since)
               ? Doing::Preempted
               : Doing::Work;
  }
}

} // namespace footfall::rt
