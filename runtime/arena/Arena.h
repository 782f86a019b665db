// The memory that holds the image: one range of addresses, which grows
// upwards. Nothing in it is ever freed or moved.

#ifndef FOOTFALL_RUNTIME_ARENA_ARENA_H
#define FOOTFALL_RUNTIME_ARENA_ARENA_H

#include "system/Strings.h"

#include "footfall/format/ImageView.h"

namespace footfall::rt {

using image::Ref;

/// Where records go next: the end of the open block above, and a place at or
/// before its first free byte below. One word, so that a signal handler never
/// sees half of a change. Any number of threads may share one.
struct Allocator {
  uint64_t Position = 0;
};

namespace arena {

/// Written once, before any node exists. The trampolines read it too.
extern "C" char *FootfallArenaBase;

/// Only a fork lowers it. Release when memory has been mapped, acquire before
/// touching it.
extern uint64_t Committed;

/// As far as a Ref reaches.
constexpr uint64_t LargestSize = (uint64_t{1} << 32) - PageSize;

/// Of its growth.
constexpr uint64_t SmallestStep = 32 * uint64_t{1024};

/// A large arena grows by these. Where the file system has pages of that size,
/// each saves the program 511 faults, and many misses in the TLB.
constexpr uint64_t HugePage = uint64_t{2} << 20;

/// What the process and its keeper both have to find. It lies after the header.
struct Roots {
  /// Lists.
  Ref Threads, Streams, Modules, SymbolList;
  /// Search trees.
  Ref Symbols, Metrics;
  /// Zero unless the heap is being recorded.
  Ref Heap;
  /// Of ended threads. All relaxed: they steer a policy, and guard no data.
  uint32_t NumKept, NumSpare;
  uint64_t KeptNodes;
  /// How often a thread has begun or ended. Release: the sampler that sees it
  /// grow sees the thread's new state.
  uint64_t NumThreadChanges;
};
constexpr uint64_t RootsOffset = image::FirstBlock - sizeof(Roots);
static_assert(sizeof(image::Header) <= RootsOffset);

/// Blocks start on cache lines, so threads share none.
constexpr uint64_t CacheLine = 64;

/// Unless it exists. Signals must be blocked. Needs no relocated C library.
bool create();

inline char *base() { return FootfallArenaBase; }
inline image::Header &header() {
  return *reinterpret_cast<image::Header *>(base());
}
inline Roots &roots() {
  return *reinterpret_cast<Roots *>(base() + RootsOffset);
}
template <typename T> T *at(Ref R) {
  return R ? reinterpret_cast<T *>(base() + R) : nullptr;
}
inline Ref refOf(const void *P) {
  return P ? static_cast<Ref>(static_cast<const char *>(P) - base()) : 0;
}

/// The bytes that blocks have claimed, that can be touched, and that have
/// addresses.
uint64_t used();
inline uint64_t committed() {
  return __atomic_load_n(&Committed, __ATOMIC_ACQUIRE);
}
uint64_t mapped();

/// How many of those are a forked child's share in its ancestors' records. See
/// Inheritance.cpp.
uint64_t inherited();

inline bool contains(uint64_t Address) {
  return Address - addressOf(base()) < committed();
}
inline image::View view() { return {base(), committed()}; }

/// Whether an arena of that size is large. A forked child's never is, since it
/// is known by the pages that it touches.
inline bool wantsHugePages(uint64_t Size) {
  return Size >= 2 * HugePage && !inherited();
}

/// The size to grow to so as to hold \p Needed bytes and some more.
uint64_t nextSize(uint64_t Needed);

/// The steps of growing, for a job or a keeper::Turn. More addresses are taken
/// with ordinary memory, or by lengthening the last mapping. Something else can
/// be put there before they are committed.
bool mapUpTo(uint64_t Size);
bool stretchTo(uint64_t Size);
void noteCommitted(uint64_t Size);

/// Gives back the addresses that are not committed.
bool trim();

/// For records that no probe writes to.
Allocator &sharedAllocator();

/// Zeroed memory, hidden from readers until it is published. Null when memory
/// has run out.
void *allocate(Allocator &From, uint64_t Size, uint16_t NumCounters = 0);
void publish(void *Body, image::Kind Type, uint16_t NumCounters = 0);

/// For a record that has no counters.
bool isPublished(Ref Body);

template <typename T> T *allocateShared(uint64_t Extra = 0) {
  return static_cast<T *>(allocate(sharedAllocator(), sizeof(T) + Extra));
}

/// A published copy of \p Fields. Null when memory has run out.
template <typename T> T *addShared(const T &Fields, image::Kind Type) {
  auto *Record = allocateShared<T>();
  if (Record) {
    *Record = Fields;
    publish(Record, Type);
  }
  return Record;
}

/// One of the kind Void is left for the caller to publish.
Ref addText(Slice Text, image::Kind Type = image::Kind::Text);
Slice text(Ref R);

void noteLoss(file::Loss What);
void noteFeature(file::Feature What);
void noteEnding(file::Ending How, uint32_t Detail);

/// In a forked child, before it puts other memory in the arena's place.
void settleAfterFork();

/// In a forked child or its keeper, when other memory has taken its place.
void restart(uint64_t Used, uint64_t NewCommitted, uint64_t NewMapped);

} // namespace arena
} // namespace footfall::rt

#endif
