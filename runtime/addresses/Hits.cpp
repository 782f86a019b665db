// A sample has no cursor. What joins it to a context is its stack: the frames
// in code without probes, and then as many callers as tell contexts apart.
//
// A large program has no end of stacks. So callers are kept only while the
// records for them are in proportion to the distinct addresses.

#include "addresses/Hits.h"
#include "arena/SearchTree.h"
#include "heap/Wrappers.h"
#include "light/NodeTables.h"
#include "system/OwnCode.h"
#include "tree/Modules.h"

using footfall::image::Caller;
using footfall::image::Hit;
using footfall::image::Kind;
using footfall::image::Routine;

namespace footfall::rt::hits {
namespace {

/// Generated code can move on for ever.
constexpr uint64_t MostAddresses = 1 << 18;
/// Of callers and hits: what each address earns, and what there is at first.
constexpr uint64_t RoomForEach = 3, FirstRoom = 1024;

/// Of a stack's frames, where it only tells contexts apart, and where it makes
/// them.
constexpr uint32_t FewSteps = 48, ManySteps = 1024;

struct SampledRoutine : Routine {
  /// The Address that stands for all of them in a path.
  Ref First;
};

struct Address : image::Address {
  Step Up;
  /// It is in a PLT entry, which has no frame worth showing.
  bool IsStub;
};

Ref Routines, Addresses, Callers, Hits, FirstGenerated;
uint64_t NumAddresses, NumOthers, NumInPaths;

/// \p IsSure says whether what has been read was that binary's.
template <typename Check>
Address *describe(const mappings::Loaded &In, uint64_t At, bool IsCall,
                  Check IsSure) {
  Address New{{.Offset = At - In.Bias}};
  if (In.File) {
    auto [Start, Up] = findUnwinding(In.Index, At);
    New.IsStub = !IsCall && wordJumpedThrough(At);
    New.Up = New.IsStub ? Step::atEntry() : Up;
    uint64_t Callee =
        IsCall && In.hasProbes() ? calleeBefore(At + 1, In.Place) : 0;
    if (!IsSure())
      return nullptr;
    New.Routine = arena::refOf(
        findRoutine(*In.File, (Start ? Start : At) - In.Bias, /*Add=*/true));
    if (!New.Routine)
      return nullptr;
    if (Callee)
      New.Callee =
          arena::refOf(findRoutine(*In.File, Callee - In.Bias, /*Add=*/true));
  }
  ++NumAddresses;
  Address *Added = arena::addShared(New, Kind::Address);
  Ref &First =
      In.File ? arena::at<SampledRoutine>(New.Routine)->First : FirstGenerated;
  First = First ? First : arena::refOf(Added);
  return Added;
}

Ref binaryOf(const Address &A) {
  const auto *In = arena::view().get<Routine>(A.Routine);
  return In ? In->Binary : 0;
}

/// Where the linker has inlined functions with probes, only the address itself
/// says which one it is in.
Ref standInFor(Ref Frame) {
  const Address &A = *arena::at<Address>(Frame);
  const auto *File = arena::view().get<image::Binary>(binaryOf(A));
  if (!File)
    return FirstGenerated;
  const auto *M = arena::view().get<Module>(File->Module);
  return M && M->MayHaveInlinedProbes
             ? Frame
             : arena::at<SampledRoutine>(A.Routine)->First;
}

Ref findCaller(const Caller &Wanted, bool Add, uint64_t &NumAdded) {
  return arena::refOf(findOrAdd<Caller>(
      Callers, mixHash(Wanted.Address, Wanted.Outer),
      [&](const Caller &C) {
        return C.Address == Wanted.Address && C.Outer == Wanted.Outer;
      },
      [&] {
        NumAdded += Add;
        return Add ? arena::addShared(Wanted, Kind::Caller) : nullptr;
      }));
}

Hit *findHit(const Hit &Like, bool Add) {
  return findOrAdd<Hit>(
      Hits,
      mixHash(mixHash(uint64_t{Like.Address} << 32 | Like.Caller, Like.Slot),
              uint64_t{Like.Thread} << 32 | (Like.Event + Like.IsInKernel)),
      [&](const Hit &H) {
        return H.Address == Like.Address && H.Caller == Like.Caller &&
               H.Thread == Like.Thread && H.Event == Like.Event &&
               H.Slot == Like.Slot && H.IsInKernel == Like.IsInKernel;
      },
      [&] {
        NumOthers += Add;
        return Add ? arena::addShared(Like, Kind::Hit) : nullptr;
      });
}

} // namespace

void reset() {
  NumAddresses = NumOthers = NumInPaths = 0;
  Routines = Addresses = Callers = Hits = FirstGenerated = 0;
}

uint64_t bytesInPaths() {
  return NumInPaths * (image::Alignment + sizeof(Caller));
}

void clear() {
  if (Hits)
    arena::view().forEach<Hit>(Kind::Hit, [](Ref R, const Hit &) {
      arena::at<Hit>(R)->Count = arena::at<Hit>(R)->Amount = 0;
    });
}

Routine *findRoutine(mappings::Binary &File, uint64_t Offset, bool Add) {
  Ref In = arena::refOf(&File);
  return findOrAdd<Routine>(
      Routines, mixHash(Offset, In),
      [&](const Routine &R) { return R.Offset == Offset && R.Binary == In; },
      [&]() -> Routine * {
        if (!Add)
          return nullptr;
        auto *New = arena::addShared<SampledRoutine>(
            {{.Binary = In, .Offset = Offset}}, Kind::Routine);
        File.NewestRoutine = arena::refOf(New);
        return New;
      });
}

/// A loop of recursion is left out, if it has no frame that the rest lacks.
void Stack::add(Ref Frame) {
  uint32_t Same = NumFrames;
  while (Same && Frames[Same - 1] != Frame)
    --Same;
  if (Same && Same >= NumToLastNew) {
    NumFrames = Same;
    return;
  }
  Frames[NumFrames++] = Frame;
  NumToLastNew = Same ? NumToLastNew : NumFrames;
}

Stack::Owner Stack::read(Snapshot Thread, uint64_t TimeNs, void (*CatchUp)()) {
  const bool IsWanted = samplesStacks();
  for (uint32_t Level = 0;
       Level != (IsWanted ? ManySteps : FewSteps) && NumFrames != MostFrames;
       ++Level) {
    const bool IsCall = Level;
    // A call may be its function's last instruction.
    uint64_t At = Thread.address() - IsCall;
    bool IsWrapper = IsCall && heap::isInWrapper(At);
    if (!NumNeeded && !IsWrapper && isOwnLibrary() && ownCode().contains(At))
      return Owner::Profiler;
    const mappings::Loaded *Found =
        mappings::hasChangedSince(At, TimeNs) ? nullptr : mappings::find(At);
    if (!Found)
      break;
    const mappings::Loaded In = *Found;
    auto IsSure = [&] {
      bool IsThere = mappings::isStillThere(In);
      CatchUp();
      return IsThere && !mappings::hasChangedSince(At, TimeNs);
    };
    if (In.IsNew && !IsSure())
      break;
    Ref File = arena::refOf(In.File);
    const Address *Known = findOrAdd<Address>(
        Addresses, mixHash(At - In.Bias, File),
        [&](const Address &A) {
          return A.Offset == At - In.Bias && binaryOf(A) == File;
        },
        [&] {
          return NumAddresses < MostAddresses ? describe(In, At, IsCall, IsSure)
                                              : nullptr;
        });
    if (!Known)
      break;
    if ((!Known->IsStub || IsCall) && !IsWrapper) {
      add(arena::refOf(Known));
      NumNeeded = !NumNeeded && In.hasProbes() ? NumFrames : NumNeeded;
    }
    if (!Known->Up.isKnown()) {
      How = Known->Up.isOutermost() ? End::Outermost : End::Opaque;
      break;
    }
    if (IsWanted)
      Thread.findFramePointer(
          Known->Up, arena::at<Routine>(Known->Routine)->Offset + In.Bias,
          In.Place);
    if (!Thread.goUp(Known->Up) &&
        !(IsWanted && Thread.address() && Thread.reach(Known->Up) &&
          Thread.goUp(Known->Up))) {
      How = Thread.address() ? End::Cut : End::Opaque;
      break;
    }
  }
  HasProbes = NumNeeded;
  NumNeeded = NumNeeded ? NumNeeded : NumFrames;
  return NumFrames ? Owner::Program : Owner::Unknown;
}

const Routine *Stack::routineAt(uint32_t Level) const {
  return arena::at<Routine>(arena::at<Address>(Frames[Level])->Routine);
}

Ref Stack::findPath(uint32_t NumKept, bool Add) const {
  const uint32_t First = NumNeeded - smaller(NumNeeded, 2U);
  Ref Path = 0;
  for (uint32_t I = smaller(NumNeeded + NumKept, NumFrames); I-- != First;) {
    Path =
        findCaller({.Address = I == First ? standInFor(Frames[I]) : Frames[I],
                    .Outer = Path},
                   Add, NumInPaths);
    if (!Path)
      break;
  }
  return Path;
}

Hit *Stack::findWithin(uint32_t NumKept, Hit Like, bool Add) const {
  for (uint32_t I = smaller(NumKept, NumFrames); --I;) {
    Like.Caller = findCaller({.Address = Frames[I], .Outer = Like.Caller}, Add,
                             NumOthers);
    if (!Like.Caller)
      return nullptr;
  }
  Like.Address = Frames[0];
  return findHit(Like, Add);
}

Hit *Stack::find(Hit Like) const {
  const uint64_t Room = FirstRoom + RoomForEach * NumAddresses;
  const struct {
    uint32_t NumCallers;
    uint64_t Limit;
  } Choices[] = {{16, Room / 2}, {3, Room}, {0, 4 * Room}};
  for (auto [NumCallers, Limit] : Choices)
    if (Hit *Found =
            findWithin(NumNeeded + NumCallers, Like, NumOthers < Limit))
      return Found;
  Like.Node = Like.Slot = 0;
  return findWithin(1, Like, /*Add=*/true);
}

Hit *findPlaceless(const Hit &Like) {
  return findHit({.Thread = Like.Thread,
                  .Event = Like.Event,
                  .IsInKernel = Like.IsInKernel},
                 /*Add=*/true);
}

} // namespace footfall::rt::hits
