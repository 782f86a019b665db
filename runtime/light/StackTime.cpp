// The kernel says how long a thread has run, and each sample takes its period
// out of that. Samples are stretched or shrunk a little to keep the two in
// step. What is left over had no samples, and is kept apart.
//
// Paths have a fixed room. Once it is full, a new one keeps only its innermost
// frames, and the tools estimate the rest from the counts.

#include "light/StackTime.h"
#include "arena/SearchTree.h"
#include "measure/Ledger.h"
#include "tree/Modules.h"

using footfall::file::StackKind;

namespace footfall::rt::stacks {
namespace {

/// A sample differs from its period by at most one part in this.
constexpr uint64_t PeriodOverStretch = 8;
constexpr int64_t SamplesToCatchUp = 64;
/// More than the kernel's figure and the samples can lag each other.
constexpr int64_t MostUnplaced = 64 * Millisecond;
/// At a thread's start and end, and where its period changes.
constexpr uint64_t MissedPeriods = 3;

/// Null unless it is a light function that has a node.
const Symbol *functionAt(const image::Routine *Code) {
  const auto *File =
      Code ? arena::view().get<image::Binary>(Code->Binary) : nullptr;
  const Symbol *S =
      File && File->Module ? findSymbol(File->Module, Code->Offset) : nullptr;
  return S && __atomic_load_n(&S->Unit, __ATOMIC_ACQUIRE) ? S : nullptr;
}

bool mayBeInlined(const Node &Function) {
  const auto *Unit = arena::view().get<image::Unit>(Function.Owner);
  return Unit && (Unit->copy().Flags & abi::Unit::MayBeInlined);
}

void place(Thread &T, Ref At, int64_t Ns, bool IsSample) {
  T.Stacks.UnplacedNs -= Ns;
  Look Found{At};
  const auto *S = arena::view().get<Sample>(At);
  if (!S)
    return;
  if (const auto *Spin = arena::view().get<Sample>(T.Stacks.SpinsAt);
      Spin && Spin->Slot == S->Slot &&
      arena::view().get<Sample>(T.Stacks.Blamed))
    Found = {.Place = At,
             .Cause = file::PartKind::LockSpin,
             .Lock = T.Stacks.Lock,
             .Blamed = T.Stacks.Blamed};
  Ledger::addSampled(Found, Ns, IsSample);
}

} // namespace

const Slot *confirm(const Slot *Call, const hits::Stack &Frames,
                    bool IsAsleep) {
  const Node *Owner = Call ? ownerOf(Call) : nullptr;
  if (!Owner)
    return nullptr;
  const Node &Caller =
      Owner->Type == NodeKind::Target ? *parentOf(*Owner) : *Owner;
  for (uint32_t Level = 0; Level != Frames.depth(); ++Level) {
    const Symbol *Found = functionAt(Frames.routineAt(Level));
    if (!Found)
      continue;
    const image::Routine *Entered =
        Level ? Frames.routineAt(Level - 1) : nullptr;
    // A private leaf has no symbol here, and its calls leave no note.
    if (!Level || (!IsAsleep && Entered &&
                   Entered->Binary == Frames.routineAt(Level)->Binary))
      return nullptr;
    return (Found->Unit == Caller.Owner && Found->Index == Caller.Index) ||
                   isTailCall(*Owner, *Call) || mayBeInlined(Caller)
               ? Call
               : nullptr;
  }
  return IsAsleep || (!Frames.reachesProbes() &&
                      Frames.end() != hits::Stack::End::Outermost)
             ? Call
             : nullptr;
}

Ref placeOf(const Thread &T, const hits::Stack &Frames, const Slot *Call) {
  using End = hits::Stack::End;
  if (!Frames.reachesProbes() && Frames.end() == End::Outermost)
    return arena::refOf(findSample(arena::refOf(T.Root), nullptr));
  if (!Frames.reachesProbes())
    return Call ? arena::refOf(findSample(arena::refOf(Call), nullptr))
                : unsampledPlace(T);

  const uint64_t Fullness = fullnessOfPaths(hits::bytesInPaths());
  const struct {
    uint32_t NumCallers;
    uint64_t Limit;
  } Choices[] = {{file::MostSampledFrames, 75}, {3, 90}, {0, 100}};
  for (auto [NumCallers, Limit] : Choices) {
    bool IsWhole = NumCallers >= Frames.depth() && Frames.end() != End::Cut;
    Ref Path = hits::findPath(Frames, NumCallers, Fullness < Limit);
    if (Sample *Found =
            Path ? findSample(
                       Call ? arena::refOf(Call) : arena::refOf(T.Root),
                       {Path, IsWhole ? StackKind::Whole : StackKind::Cut},
                       Fullness < Limit)
                 : nullptr)
      return arena::refOf(Found);
  }
  return unsampledPlace(T);
}

Ref unsampledPlace(const Thread &T) {
  return arena::refOf(findSample(arena::refOf(T.Root),
                                 {0, StackKind::Unsampled}, /*Add=*/true));
}

void addRunning(Thread &T, uint64_t Ns) {
  T.Stacks.UnplacedNs += static_cast<int64_t>(Ns);
  if (T.Stacks.UnplacedNs > MostUnplaced)
    place(T, unsampledPlace(T), T.Stacks.UnplacedNs - MostUnplaced / 2,
          /*IsSample=*/false);
}

void addSample(Thread &T, Ref Place, uint64_t Ns, uint64_t TimeNs) {
  auto Period = static_cast<int64_t>(Ns);
  auto Stretch = static_cast<int64_t>(Ns / PeriodOverStretch);
  // It takes up a small part of the difference, most of which is only lag.
  int64_t Extra = smaller(
      larger(T.Stacks.UnplacedNs / SamplesToCatchUp, -Stretch), Stretch);
  place(T, Place, Period + Extra, /*IsSample=*/true);
  T.Stacks.PeriodNs = Ns;
  if (Place) {
    T.Stacks.Last = Place;
    T.Stacks.LastAt = TimeNs;
  }
}

void addWithheld(Thread &T, uint64_t Ns) {
  place(T, unsampledPlace(T), static_cast<int64_t>(Ns), /*IsSample=*/false);
}

void settle() {
  for (Thread *T = firstThread(); T; T = nextOf(T)) {
    int64_t Left = T->Stacks.UnplacedNs;
    if (Left > 0)
      place(*T,
            Left <= static_cast<int64_t>(MissedPeriods * T->Stacks.PeriodNs)
                ? T->Stacks.Last
                : unsampledPlace(*T),
            Left, /*IsSample=*/false);
    T->Stacks.UnplacedNs = T->Stacks.PeriodNs = 0;
  }
}

} // namespace footfall::rt::stacks
