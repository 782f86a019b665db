// A sample has no cursor. What joins it to a context is its stack: the frames
// in code without probes, and then as many callers as tell contexts apart.
//
// A large program has no end of stacks. So callers are kept only while the
// records for them are in proportion to the distinct addresses.

#include "addresses/Hits.h"
#include "arena/SearchTree.h"

using footfall::image::Caller;
using footfall::image::Hit;
using footfall::image::Kind;

namespace footfall::rt::hits {
namespace {

/// Of callers and hits: what each address earns, and what there is at first.
constexpr uint64_t RoomForEach = 3, FirstRoom = 1024;

SearchForest Callers, Hits;
uint64_t NumOthers, NumInPaths;

Ref findCaller(const Caller &Wanted, bool Add, uint64_t &NumAdded) {
  return arena::refOf(Callers.findOrAdd<Caller>(
      mixHash(Wanted.Address, Wanted.Outer),
      [&](const Caller &C) {
        return C.Address == Wanted.Address && C.Outer == Wanted.Outer;
      },
      [&] {
        NumAdded += Add;
        return Add ? arena::addShared(Wanted, Kind::Caller) : nullptr;
      }));
}

Hit *findHit(const Hit &Like, bool Add) {
  return Hits.findOrAdd<Hit>(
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

Hit *findWithin(const Stack &Frames, uint32_t NumKept, Hit Like, bool Add) {
  for (uint32_t I = smaller(NumKept, Frames.depth()); --I;) {
    Like.Caller = findCaller({.Address = Frames[I], .Outer = Like.Caller}, Add,
                             NumOthers);
    if (!Like.Caller)
      return nullptr;
  }
  Like.Address = Frames[0];
  return findHit(Like, Add);
}

} // namespace

void reset() {
  NumOthers = NumInPaths = 0;
  Callers.clear();
  Hits.clear();
  resetAddresses();
}

uint64_t bytesInPaths() {
  return NumInPaths * (image::Alignment + sizeof(Caller));
}

void clear() {
  if (Hits.isUsed())
    arena::view().forEach<Hit>(Kind::Hit, [](Ref R, const Hit &) {
      arena::at<Hit>(R)->Count = arena::at<Hit>(R)->Amount = 0;
    });
}

Ref findPath(const Stack &Frames, uint32_t NumKept, bool Add) {
  const uint32_t NumNeeded = Frames.numNeeded();
  const uint32_t First = NumNeeded - smaller(NumNeeded, 2U);
  Ref Path = 0;
  for (uint32_t I = smaller(NumNeeded + NumKept, Frames.depth());
       I-- != First;) {
    Path =
        findCaller({.Address = I == First ? standInFor(Frames[I]) : Frames[I],
                    .Outer = Path},
                   Add, NumInPaths);
    if (!Path)
      break;
  }
  return Path;
}

Hit *find(const Stack &Frames, Hit Like) {
  const uint64_t Room = FirstRoom + RoomForEach * numAddresses();
  const struct {
    uint32_t NumCallers;
    uint64_t Limit;
  } Choices[] = {{16, Room / 2}, {3, Room}, {0, 4 * Room}};
  for (auto [NumCallers, Limit] : Choices)
    if (Hit *Found = findWithin(Frames, Frames.numNeeded() + NumCallers, Like,
                                NumOthers < Limit))
      return Found;
  Like.Node = Like.Slot = 0;
  return findWithin(Frames, 1, Like, /*Add=*/true);
}

Hit *findPlaceless(const Hit &Like) {
  return findHit({.Thread = Like.Thread,
                  .Event = Like.Event,
                  .IsInKernel = Like.IsInKernel},
                 /*Add=*/true);
}

} // namespace footfall::rt::hits
