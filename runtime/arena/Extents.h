// The stretches of shared memory that make up the arena. The keeper provides
// them, and the process maps them with no descriptor of its own.

#ifndef FOOTFALL_RUNTIME_ARENA_EXTENTS_H
#define FOOTFALL_RUNTIME_ARENA_EXTENTS_H

#include <stdint.h>

namespace footfall::rt {

struct Extent {
  /// In the arena.
  uint32_t From, To;
  /// In the live file, or else in the spill: the memory that has the Control
  /// pages at its start, and serves when the file cannot.
  uint64_t Offset : 63, IsSpill : 1;
};

/// Each is at least a ninth of all before it.
constexpr uint32_t MostExtents = 256;

namespace extents {

/// Puts new shared memory in the place of the Control pages. If the arena is in
/// no file, it moves there too.
bool createSpill();

/// The same for a child's keeper, whose arena is new. Returns a descriptor of
/// the spill, or a negative number if it cannot hold \p Least bytes.
long createSpillFile(uint64_t Least);

/// Forgets them all.
void reset();

/// The caller has mapped \p Next. The second also tells the process of it.
void note(Extent Next);
void add(Extent Next);

/// For the keeper: makes the arena \p Size bytes long with more of the spill.
bool spill(uint64_t Size);

/// For the process: maps those that the keeper has added.
bool follow();

/// Takes addresses for \p Size more bytes now, for a process that will not be
/// allowed to later.
void reserve(uint64_t Size);

/// For a child's keeper: clears the arena's addresses, and returns where its
/// contents now are, or null.
const char *moveAside();

/// Null if there is none.
const Extent *first();

} // namespace extents
} // namespace footfall::rt

#endif
