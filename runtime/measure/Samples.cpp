// The records form a tree of their own. Below a coarse node, a record's parent
// is the one for the slot by which that node was entered.
//
// They are off the cache lines that probes use.

#include "measure/Samples.h"
#include "addresses/RoutineNames.h"
#include "arena/SearchTree.h"
#include "system/SystemCallSet.h"
#include "waits/Causes.h"

namespace footfall::rt {
namespace {

/// The rate at which new paths are kept halves this often within their room.
constexpr uint64_t Halvings = 16;
/// A small budget is for nodes. Totals need this much whatever it is.
constexpr uint64_t LeastRoom = uint64_t{16} << 20;

SearchForest Outermost, OnStacks;
uint64_t BytesInPaths, NumNewPaths;

uint64_t roomForPaths() {
  return larger(arena::header().Budget / 4, LeastRoom);
}

Sample *makeSample(const Sample *Above, const Slot &Place,
                   image::SampleStack On = {}) {
  const Node *Owner = ownerOf(&Place);
  auto *S = Owner ? arena::allocateShared<Sample>() : nullptr;
  if (!S)
    return nullptr;
  S->Node = arena::refOf(Owner);
  S->Slot = arena::refOf(&Place);
  S->Above = arena::refOf(Above);
  static_cast<image::SampleStack &>(*S) = On;
  uint32_t Word = siteWord(*Owner, Place);
  uint32_t Callee = (Word & abi::SiteIsInUnit) ? 0 : Word & abi::SiteHashMask;
  S->SystemCall =
      Callee ? SystemCallSet::numberOfWrapper(Callee) : SystemCallSet::NoCall;
  S->LockCall = lockCallFor(Callee);
  if (const auto *Unit = Callee && !childIn(Place)
                             ? arena::view().get<image::Unit>(Owner->Owner)
                             : nullptr)
    routines::noteCallee(Unit->Module, Callee);
  S->LoadsLibraries = Callee == hashOf("dlopen") ||
                      Callee == hashOf("dlmopen") ||
                      Callee == hashOf("dlclose");
  arena::publish(S, image::Kind::Sample);
  BytesInPaths += Above || On.Frame ? image::Alignment + sizeof(Sample) : 0;
  return S;
}

Sample *findStep(Sample *Above, Ref Place, bool Add) {
  auto IsHere = [&](const Sample &S) { return S.Slot == Place; };
  auto Make = [&] {
    return Add ? makeSample(Above, *arena::at<Slot>(Place)) : nullptr;
  };
  return Above ? findOrAdd<Sample>(Above->Below, mixHash(Place), IsHere, Make)
               : Outermost.findOrAdd<Sample>(mixHash(Place), IsHere, Make);
}

Sample *findPath(Ref Place, const StackReader &Stack, bool Add) {
  Sample *Above = nullptr;
  for (uint32_t Level = Stack.depth(); Level--;) {
    Above = findStep(Above, Stack[Level], Add);
    if (!Above)
      return nullptr;
  }
  return findStep(Above, Place, Add);
}

} // namespace

Sample *findSample(Ref Place, const StackReader *Stack) {
  Sample *Found =
      Stack ? findPath(Place, *Stack, BytesInPaths < roomForPaths()) : nullptr;
  return Found ? Found : findStep(nullptr, Place, /*Add=*/true);
}

Sample *findSample(Ref Place, image::SampleStack On, bool Add) {
  return OnStacks.findOrAdd<Sample>(
      mixHash(Place, On.Frame),
      [&](const Sample &S) {
        return S.Slot == Place && S.Frame == On.Frame && S.Has == On.Has;
      },
      [&] {
        return Add ? makeSample(nullptr, *arena::at<Slot>(Place), On) : nullptr;
      });
}

uint64_t fullnessOfPaths(uint64_t MoreBytes) {
  return 100 * (BytesInPaths + MoreBytes) / roomForPaths();
}

bool skipsPath(Ref Place, const StackReader &Stack) {
  uint64_t Step = roomForPaths() / 2 / Halvings,
           Over = BytesInPaths - smaller(BytesInPaths, roomForPaths() / 2);
  return Over && Stack.depth() && !findPath(Place, Stack, /*Add=*/false) &&
         ++NumNewPaths % (uint64_t{2} << smaller(Over / Step, Halvings));
}

void keepPathTo(Sample &S) {
  for (Sample *Each = &S; Each && !Each->IsOnPath;
       Each = arena::view().get<Sample>(Each->Above)
                  ? arena::at<Sample>(Each->Above)
                  : nullptr)
    Each->IsOnPath = true;
}

void clearSamples() {
  arena::view().forEach<Sample>(image::Kind::Sample, [](Ref R, const Sample &) {
    Sample &S = *arena::at<Sample>(R);
    S.Count = S.RunningNs = S.WaitingNs = S.ExcludedNs = S.IsOnPath = 0;
  });
}

void resetSamples() {
  BytesInPaths = NumNewPaths = 0;
  Outermost.clear();
  OnStacks.clear();
}

} // namespace footfall::rt
