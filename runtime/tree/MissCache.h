// The cache that makes a repeated miss cheap, as in a callback. Metrics.cpp
// shares it, and EventProbes.S reads its epoch.

#ifndef FOOTFALL_RUNTIME_TREE_MISSCACHE_H
#define FOOTFALL_RUNTIME_TREE_MISSCACHE_H

#define MISS_CACHE_BITS 13
#define MISS_CACHE_EPOCH (8 << MISS_CACHE_BITS)

#ifndef __ASSEMBLER__

#include "tree/Nodes.h"

namespace footfall::rt {

/// Whole pages, which the kernel zeroes in a forked child. So the child's first
/// miss goes all the way to the runtime, and finds that it is in a new process.
struct alignas(PageSize) MissCache {
  /// For all threads. Relaxed: each hit is checked, and only the thread that
  /// made a node ever asks for its slot.
  Node *Nodes[1 << MISS_CACHE_BITS];
  /// See Streams.cpp.
  uint32_t Epoch;
  bool SameProcess;
  /// See TargetCache.cpp.
  uint64_t Targets;
  /// See findPool. Relaxed: each hit is checked.
  Ref Pools[2 << MISS_CACHE_BITS];

  Node *&entryFor(const Slot *S, uint64_t Key) {
    constexpr uint32_t Multiplier = 0x61c88647;
    uint32_t Hash = static_cast<uint32_t>(addressOf(S) + 2 * Key) * Multiplier;
    return Nodes[Hash >> (32 - MISS_CACHE_BITS)];
  }
  Ref &poolFor(uint64_t Hash) { return Pools[Hash >> (63 - MISS_CACHE_BITS)]; }
};

static_assert(__builtin_offsetof(MissCache, Epoch) == MISS_CACHE_EPOCH);

extern "C" MissCache FootfallMissCache;

} // namespace footfall::rt

#endif
#endif
