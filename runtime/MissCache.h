// Shared between Trampolines.S and the C++ behind it: the cache that makes a
// repeated miss cheap, at a polymorphic call site or in a callback.

#ifndef FOOTFALL_RUNTIME_MISSCACHE_H
#define FOOTFALL_RUNTIME_MISSCACHE_H

#define MISS_CACHE_BITS 13
#define MISS_CACHE_MULTIPLIER 0x61c88647
#define MISS_CACHE_EPOCH (8 << MISS_CACHE_BITS)
#define NODE_KEY 16
#define NODE_PARENT_SLOT 28

#ifndef __ASSEMBLER__

#include "Nodes.h"

namespace footfall::rt {

static_assert(__builtin_offsetof(Node, Key) == NODE_KEY &&
              __builtin_offsetof(Node, ParentSlot) == NODE_PARENT_SLOT);

/// Whole pages, which the kernel zeroes in a forked child. So the child's first
/// miss goes all the way to the runtime, and finds that it is in a new process.
struct alignas(PageSize) MissCache {
  /// For all threads. Relaxed: each hit is checked, and only the thread that
  /// made a node ever asks for its slot.
  Node *Nodes[1 << MISS_CACHE_BITS];
  /// See Streams.cpp.
  uint32_t Epoch;
  bool SameProcess;

  Node *&entryFor(const Slot *S, uint64_t Key) {
    uint32_t Hash = static_cast<uint32_t>(addressOf(S) + 2 * Key) *
                    uint32_t{MISS_CACHE_MULTIPLIER};
    return Nodes[Hash >> (32 - MISS_CACHE_BITS)];
  }
};

static_assert(__builtin_offsetof(MissCache, Epoch) == MISS_CACHE_EPOCH);

extern "C" MissCache FootfallMissCache;

} // namespace footfall::rt

#endif
#endif
