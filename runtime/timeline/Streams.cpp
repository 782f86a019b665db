// A thread claims a place with one unlocked xadd, which a signal cannot split,
// and fills it afterwards. A handler in between takes the places after it. The
// keeper waits at a place that is still empty, so nothing is lost and nobody
// locks.
//
// Rings are in the arena, so their events outlive SIGKILL. They start small,
// since a program may have thousands of quiet threads.
//
// The epoch changes whenever recording stops or starts. A thread that finds a
// new one comes here, and ends the calls whose returns it may have missed.

#include "timeline/Streams.h"
#include "arena/SearchTree.h"
#include "keeper/Keeper.h"
#include "process/Options.h"
#include "process/Process.h"
#include "timeline/Clock.h"
#include "tree/Threads.h"
#include "x86_64/Processor.h"

using footfall::abi::EventKind;
using footfall::image::RawEvent;

namespace footfall::rt::timeline {

/// Probes in line reach the epoch through it, and so need only one symbol.
struct RingLink {
  /// Null until the thread's first event.
  Ring *Current;
  const uint32_t *Epoch;
};
FOOTFALL_EXPORT __thread RingLink Own asm(FOOTFALL_RING);

namespace {

/// The second keeps the fast path, which reads the TSC, from ever matching.
constexpr uint32_t IsOff = 1U << 31, IsSlow = 1U << 30;

constexpr uint64_t FirstRingSize = 16 * uint64_t{1024}, Growth = 32;
/// Room for the keeper's wait for a core, at a hundred million events a second.
constexpr uint64_t UsualRingSize = uint64_t{8} << 20;
/// Many busy threads wait for the keeper whatever their rings, and a large ring
/// takes longer to map in than they would wait. So rings shrink as they use
/// this up, but not so far that a wait costs more than the events between two.
constexpr uint64_t RoomForLargeRings = uint64_t{96} << 20,
                   SmallRingSize = 128 * uint64_t{1024};
/// Past this, further threads keep their first rings.
constexpr uint64_t MostRingBytes = uint64_t{1} << 30;

/// Relaxed: the limit need not be exact.
uint64_t RingBytes;

// All change within a keeper::Turn, before the epoch does.
uint32_t Generation = 1;
bool SwitchIsOn = true, HasShutDown;
uint64_t LastStop;

/// Acquire and release, for what changed before it. Zero before the clock has
/// been chosen, and in a child that has not noticed its fork.
uint32_t epoch() {
  return __atomic_load_n(&FootfallMissCache.Epoch, __ATOMIC_ACQUIRE);
}

void publishEpoch() {
  uint32_t Epoch = !clock::isChosen() ? 0
                   : clock::facts().Source == file::Clock::Tsc
                       ? Generation
                       : Generation | IsSlow;
  __atomic_store_n(&FootfallMissCache.Epoch,
                   Epoch | (SwitchIsOn && !HasShutDown ? 0 : IsOff),
                   __ATOMIC_RELEASE);
}

void useRing(Ring *R) {
  Own.Epoch = &FootfallMissCache.Epoch;
  // Release: a probe that finds a ring then follows the other pointer.
  __atomic_store_n(&Own.Current, R, __ATOMIC_RELEASE);
}

Stream *ownStream() {
  return ThisThread ? arena::at<Stream>(ThisThread->Stream) : nullptr;
}

uint64_t largestRing() {
  return options().KeepLast ? options().KeepLast : UsualRingSize;
}

/// False when memory has run out.
bool addRing(Stream &S, uint64_t Size) {
  auto *New = arena::allocateShared<Ring>(Size);
  if (!New)
    return false;
  __atomic_fetch_add(&RingBytes, Size, __ATOMIC_RELAXED);
  Ring *Old = arena::at<Ring>(S.LastRing);
  *New = {.Head = Size,
          .Limit = 2 * Size,
          .Size = Size,
          .Mask = Size - 1,
          .Epoch = Old ? Old->Epoch : epoch() & ~(IsOff | IsSlow)};
  arena::publish(New, image::Kind::Ring);
  S.LastRing = arena::refOf(New);
  S.BeforeLastRing += Old ? Old->Size / sizeof(RawEvent) : 0;
  // Release: a reader that follows it finds the ring complete.
  __atomic_store_n(Old ? &Old->Next : &S.FirstRing, S.LastRing,
                   __ATOMIC_RELEASE);
  useRing(New);
  return true;
}

bool grow(Stream &S, const Ring &Full) {
  if (S.Wraps)
    return false;
  uint64_t Size = smaller(Full.Size * Growth, largestRing());
  uint64_t Used =
      options().KeepLast ? 0 : __atomic_load_n(&RingBytes, __ATOMIC_RELAXED);
  while (Used && Size > SmallRingSize && Used + 8 * Size > RoomForLargeRings)
    Size /= 2;
  bool IsAffordable = !Used || Used + Size <= MostRingBytes;
  if (Size > Full.Size && IsAffordable && addRing(S, Size)) {
    // Only now may the keeper raise its limit.
    __atomic_store_n(&S.Wraps, Size == largestRing(), __ATOMIC_RELEASE);
    return true;
  }
  __atomic_store_n(&S.Wraps, true, __ATOMIC_RELEASE);
  return false;
}

bool hasRoom(const Ring &R, uint64_t Position) {
  // Acquire: the keeper has finished reading what lay there.
  return Position < __atomic_load_n(&R.Limit, __ATOMIC_ACQUIRE);
}

void fill(Ring &R, uint64_t Position, RawEvent E) {
  RawEvent &Place = R.events()[(Position & R.Mask) / sizeof(RawEvent)];
  Place.Time = E.Time;
  Place.Slot = E.Slot;
  // Release: it says that the rest is there.
  __atomic_store_n(&Place.Stack, E.Stack | ((Position & R.Size) != 0),
                   __ATOMIC_RELEASE);
}

void append(RawEvent E);

/// \p Position has been claimed, and was beyond the ring's limit.
void appendWhenThereIsRoom(Ring &R, uint64_t Position, RawEvent E) {
  SignalBlock Blocked;
  uint64_t Start = clock::readTicks();
  Stream *S = ownStream();
  if (!S)
    return;
  if (&R != arena::at<Ring>(S->LastRing)) {
    // A signal handler has moved on to the next ring.
    return Position < 2 * R.Size ? fill(R, Position, E) : append(E);
  }
  if (!hasRoom(R, Position) && grow(*S, R)) {
    append(E);
  } else {
    if (!hasRoom(R, Position))
      keeper::ask(Job::MakeRoom, arena::refOf(S), Position);
    if (!hasRoom(R, Position)) {
      keeper::Turn Mine;
      return stopForGood();
    }
    fill(R, Position, E);
  }
  constexpr uint64_t LongestStall = INT32_MAX;
  for (uint64_t Left = (clock::readTicks() - Start) >> file::StepBits; Left;
       Left -= smaller(Left, LongestStall))
    append({Start, static_cast<uint32_t>(EventKind::Stall),
            static_cast<uint32_t>(2 * smaller(Left, LongestStall))});
}

void append(RawEvent E) {
  Ring &R = *Own.Current;
  if (uint64_t Position = addAsOneInstruction(R.Head, sizeof(RawEvent));
      hasRoom(R, Position))
    fill(R, Position, E);
  else
    appendWhenThereIsRoom(R, Position, E);
}

/// What one event of \p Probe costs, in fractions of a step.
uint32_t timeProbe(void (*Probe)()) {
  constexpr uint64_t Rounds = 4, Calls = 16;
  uint64_t Least = UINT64_MAX;
  for (uint64_t Round = 0; Round != Rounds; ++Round) {
    uint64_t Start = clock::readTicks();
    for (uint64_t Call = 0; Call != Calls; ++Call)
      callProbe(Probe);
    Least = smaller(Least, clock::readTicks() - Start);
  }
  return (Least << (file::OverheadBits - file::StepBits)) /
         (Calls * EventsInProbe);
}

void calibrate() {
  constexpr uint64_t NumEvents = 16, Size = NumEvents * sizeof(RawEvent);
  struct {
    Ring Header;
    RawEvent Events[NumEvents];
  } Practice;
  Practice.Header = {Size, UINT64_MAX, Size, Size - 1,
                     epoch() & ~(IsOff | IsSlow)};
  useRing(&Practice.Header);
  clock::facts().TimedCost = timeProbe(timedProbe);
  clock::facts().SharedCost = timeProbe(sharedProbe);
  useRing(nullptr);
  clock::fit();
}

void activate() {
  bool IsFirst = false;
  {
    keeper::Turn Mine;
    if ((IsFirst = !clock::isChosen()))
      clock::choose();
    publishEpoch();
  }
  if (IsFirst && !(epoch() & IsOff))
    calibrate();
}

/// Finds the thread's ring, or makes it. False if it can have none.
bool joinStream() {
  SignalBlock Blocked;
  checkForFork();
  Thread *T = ThisThread;
  if (!T)
    return false;
  if (!epoch())
    activate();
  if (Own.Current)
    return true;

  if (Stream *S = ownStream()) {
    useRing(arena::at<Ring>(S->LastRing));
    if (uint32_t Old = S->Tid; Old != T->Tid) {
      append(
          {0,
           Old * image::Alignment + static_cast<uint32_t>(EventKind::Handover),
           2 * T->Tid});
      S->Tid = T->Tid;
    }
    return true;
  }
  auto *S = arena::allocateShared<Stream>();
  if (!S || !addRing(*S, smaller(FirstRingSize, largestRing()))) {
    arena::noteLoss(file::EventsDropped);
    return false;
  }
  S->Thread = arena::refOf(T);
  S->Tid = S->FirstTid = T->Tid;
  arena::publish(S, image::Kind::Stream);
  prepend(arena::roots().Streams, *S);
  T->Stream = arena::refOf(S);
  return true;
}

/// False if the thread is not to record now.
bool prepare() {
  if ((epoch() & IsOff) || ((!Own.Current || !epoch()) && !joinStream()))
    return false;
  uint32_t Now = epoch() & ~IsSlow;
  if (Now & IsOff)
    return false;
  if (Own.Current->Epoch != Now) {
    SignalBlock Blocked;
    Own.Current->Epoch = Now;
    append({LastStop, static_cast<uint32_t>(EventKind::Cut)});
  }
  return true;
}

} // namespace

/// \p Claimed is null unless the probe has claimed \p Position in it.
extern "C" void footfallRecordSlowly(uint64_t Words, Ring *Claimed,
                                     uint64_t Position) {
  if (!Claimed && !prepare())
    return;
  RawEvent E{clock::readTicks(), static_cast<uint32_t>(Words),
             static_cast<uint32_t>(Words >> 32)};
  Claimed ? appendWhenThereIsRoom(*Claimed, Position, E) : append(E);
}

void record(EventKind What, const Slot *Of, uint64_t StackPointer) {
  if (prepare())
    append({clock::readTicks(),
            static_cast<uint32_t>(addressOf(Of)) + static_cast<uint32_t>(What),
            static_cast<uint32_t>(StackPointer) & ~1U});
}

extern "C" void footfallDepart(uint64_t Frame) {
  record(EventKind::Return, pointerTo<Slot>(addressOf(arena::base())), Frame);
}

void noteThreadEnd() {
  if (Own.Current)
    record(EventKind::Cut, nullptr, 0);
}

void setOn(bool On) {
  if (SwitchIsOn && !On && clock::isChosen()) {
    LastStop = clock::readSteps() << file::StepBits;
    Generation = Generation % (IsSlow - 1) + 1;
  }
  SwitchIsOn = On;
  publishEpoch();
}

void shutDown() {
  HasShutDown = true;
  publishEpoch();
}

void stopForGood() {
  if (clock::isChosen() && !(arena::header().Losses & file::EventsStopped)) {
    clock::facts().StoppedAt = clock::readSteps();
    arena::noteLoss(file::EventsStopped);
  }
  shutDown();
}

void forgetRing() { useRing(nullptr); }

void resetInChild() {
  RingBytes = 0;
  HasShutDown = false;
  forgetRing();
}

} // namespace footfall::rt::timeline
