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

/// As far as a Ref reaches.
constexpr uint64_t LargestSize = (uint64_t{1} << 32) - PageSize;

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

/// The bytes that blocks have claimed, and the bytes that can be touched.
uint64_t used();
uint64_t committed();

inline bool contains(uint64_t Address) {
  return Address - addressOf(base()) < committed();
}
inline image::View view() { return {base(), committed()}; }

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

/// In a forked child: swaps the parent's memory for a private copy of it, less
/// the samples, annotations and events.
bool copyPrivately();

} // namespace arena
} // namespace footfall::rt

#endif
