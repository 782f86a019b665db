// Each address is looked up once. Its record keeps the step to its caller.

#include "addresses/Stack.h"
#include "arena/SearchTree.h"
#include "heap/Wrappers.h"
#include "light/Mode.h"
#include "system/OwnCode.h"
#include "tree/Modules.h"

using footfall::image::Kind;
using footfall::image::Routine;

namespace footfall::rt::hits {
namespace {

/// Generated code can move on for ever.
constexpr uint64_t MostAddresses = 1 << 18;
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

SearchForest Routines, Addresses;
Ref FirstGenerated;
uint64_t NumAddresses;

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

} // namespace

void resetAddresses() {
  NumAddresses = FirstGenerated = 0;
  Routines.clear();
  Addresses.clear();
}

uint64_t numAddresses() { return NumAddresses; }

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

Routine *findRoutine(mappings::Binary &File, uint64_t Offset, bool Add) {
  Ref In = arena::refOf(&File);
  return Routines.findOrAdd<Routine>(
      mixHash(Offset, In),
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
  for (uint32_t Level = 0; Level != (IsWanted ? ManySteps : FewSteps) &&
                           NumFrames != file::MostSampledFrames;
       ++Level) {
    const bool IsCall = Level;
    // A call may be its function's last instruction.
    uint64_t At = Thread.address() - IsCall;
    // A helper's sample goes to the probe that called it, since the cursor
    // gives its time to that function. Light code has no cursor.
    bool IsHidden = (IsCall && heap::isInWrapper(At)) ||
                    (!NumFrames && !IsWanted && isInProbeHelper(At));
    if (!NumNeeded && !IsHidden && isOwnLibrary() && ownCode().contains(At))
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
    const Address *Known = Addresses.findOrAdd<Address>(
        mixHash(At - In.Bias, File),
        [&](const Address &A) {
          return A.Offset == At - In.Bias && binaryOf(A) == File;
        },
        [&] {
          return NumAddresses < MostAddresses ? describe(In, At, IsCall, IsSure)
                                              : nullptr;
        });
    if (!Known)
      break;
    if ((!Known->IsStub || IsCall) && !IsHidden) {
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

} // namespace footfall::rt::hits
