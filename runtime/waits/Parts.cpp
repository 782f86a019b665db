// A wait and its blame are added together, so they always add up to the same.

#include "waits/Parts.h"
#include "arena/SearchTree.h"
#include "system/Buffer.h"
#include "system/LoadedModule.h"
#include "waits/Activity.h"

using footfall::file::PartKind;
using footfall::image::Part;

namespace footfall::rt::parts {
namespace {

struct Ran {
  Ref Place;
  uint64_t Ns;
};
/// Whether these had company shows only at the tick's end.
Buffer InTick;
uint64_t NumInTick;
bool HasAny;

void add(const Part &Like) {
  Sample &S = *arena::at<Sample>(Like.Sample);
  keepPathTo(S);
  Part *Found = findOrAdd<Part>(
      S.Parts, mixHash(static_cast<uint8_t>(Like.Is), Like.Lock),
      [&](const Part &P) {
        return P.Is == Like.Is && P.Lock == Like.Lock &&
               P.IsOfWaiter == Like.IsOfWaiter;
      },
      [&] {
        Part Empty = Like;
        Empty.Ns = 0;
        return arena::addShared(Empty, image::Kind::Part);
      });
  if (Found)
    Found->Ns += Like.Ns;
  HasAny = true;
}

/// Time with no probes on the stack is in no function's figures.
bool isOutside(Ref Place) {
  const Sample &S = *arena::at<Sample>(Place);
  const auto *N = arena::view().get<Node>(S.Node);
  return !N || (N->Type == NodeKind::Root && S.Has == file::StackKind::None);
}

void addForLock(const Look &At, PartKind Own, PartKind Holders, uint64_t Ns) {
  if (isOutside(At.Place))
    return;
  add({{}, At.Place, At.Lock, Own, false, Ns});
  add({{}, At.Blamed ? At.Blamed : At.Place, At.Lock, Holders, !At.Blamed, Ns});
}

} // namespace

void reset() {
  NumInTick = 0;
  HasAny = false;
  activity::reset();
}

void clear() {
  if (HasAny)
    arena::view().forEach<Part>(image::Kind::Part, [](Ref R, const Part &) {
      arena::at<Part>(R)->Ns = 0;
    });
  activity::clear();
}

void addRunning(const Look &At, uint64_t Ns) {
  if (At.Cause == PartKind::LockSpin)
    addForLock(At, PartKind::LockSpin, PartKind::SpinBlame, Ns);
  if (auto *List = InTick.reserve<Ran>(NumInTick + 1))
    List[NumInTick++] = {At.Place, Ns};
}

void addWaiting(const Look &At, PartKind Cause, uint64_t Ns) {
  activity::addWaiting(Cause, Ns);
  if (Cause == PartKind::LockWait)
    addForLock(At, Cause, PartKind::LockBlame, Ns);
  else if (Cause != PartKind::Other)
    add({{}, At.Place, 0, Cause, false, Ns});
}

void addBookkeeping(const Thread &T, uint64_t Ns) {
  if (Sample *Root = findSample(arena::refOf(T.Root), nullptr))
    add({{}, arena::refOf(Root), 0, PartKind::Bookkeeping, false, Ns});
}

void endTick(uint64_t Begin, uint64_t End, uint64_t NumRunning) {
  if (NumRunning > 1)
    for (auto [Place, Ns] :
         Table<Ran>{reinterpret_cast<Ran *>(InTick.data()), NumInTick})
      add({{}, Place, 0, PartKind::Accompanied, false, Ns});
  activity::endTick(Begin, End, NumRunning);
  NumInTick = 0;
}

} // namespace footfall::rt::parts
