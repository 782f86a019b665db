// The memory that holds the image: one range of addresses, which grows
// upwards. Nothing in it is ever freed or moved.

#ifndef FOOTFALL_RUNTIME_ARENA_H
#define FOOTFALL_RUNTIME_ARENA_H

#include "Strings.h"

#include "footfall/ImageView.h"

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

/// Blocks start on cache lines, so threads share none.
constexpr uint64_t CacheLine = 64;

/// Unless it exists. Signals must be blocked. Needs no relocated C library.
bool create();

inline char *base() { return FootfallArenaBase; }
inline image::Header &header() {
  return *reinterpret_cast<image::Header *>(base());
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

/// How many of those the live file leaves out. See ImageGaps.h.
uint64_t leftOut();

inline bool contains(uint64_t Address) {
  return Address - addressOf(base()) < committed();
}
inline image::View view() { return {base(), committed()}; }

/// Null unless all of the record can be touched.
inline const image::RecordHeader *recordAt(Ref R) {
  const auto *Header = view().get<image::RecordHeader>(R);
  return Header && uint64_t{R} + Header->Size <= committed() ? Header : nullptr;
}

/// The size to grow to so as to hold \p Needed bytes and some more.
uint64_t nextSize(uint64_t Needed);

/// The two steps of growing, under the keeper's exclusion. Between them, the
/// live file can take the place of the ordinary memory that the first one maps.
bool mapUpTo(uint64_t Size);
void noteCommitted(uint64_t Size);

/// For records that no probe writes to.
Allocator &sharedAllocator();

/// Zeroed memory, hidden from readers until it is published. Null when memory
/// has run out.
void *allocate(Allocator &From, uint64_t Size, uint16_t NumCounters = 0);
void publish(void *Body, image::Kind Type, uint16_t NumCounters = 0);

template <typename T> T *allocateShared(uint64_t Extra = 0) {
  return static_cast<T *>(allocate(sharedAllocator(), sizeof(T) + Extra));
}

Ref addText(Slice Text, image::Kind Type = image::Kind::Text);
Slice text(Ref R);

void noteLoss(file::Loss What);

/// The headers of the records that a forked child needs whatever its frames
/// are: texts, modules and units. Zero ends them.
Ref firstLasting();
Ref nextLasting(Ref Header);

/// In a forked child: moves \p Copy, of mapped() bytes, into the arena's place.
bool replaceWith(char *Copy, uint64_t Used, uint64_t LeftOut);

} // namespace arena
} // namespace footfall::rt

#endif
