// A lock-free set of records that needs no table and never resizes: a digital
// search tree, which branches on successive bits of a hash. Records supply the
// two links, and are never removed.

#ifndef FOOTFALL_RUNTIME_ARENA_SEARCHTREE_H
#define FOOTFALL_RUNTIME_ARENA_SEARCHTREE_H

#include "arena/Arena.h"

namespace footfall::rt {

/// Spreads its inputs over the top bits, which the tree uses first.
constexpr uint64_t mixHash(uint64_t A, uint64_t B = 0) {
  constexpr uint64_t GoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t First = A * GoldenRatio;
  return (First ^ First >> 32 ^ B) * GoldenRatio;
}

/// Returns the record that \p Matches accepts. If there is none, adds the one
/// that \p Make returns, published and complete; null from \p Make adds
/// nothing. When two callers race, the loser's record is left unused.
template <typename T, typename Predicate, typename Factory>
T *findOrAdd(Ref &Root, uint64_t Hash, Predicate Matches, Factory Make) {
  T *Made = nullptr;
  for (Ref *Link = &Root;; Hash <<= 1) {
    // Acquire and release: whoever follows a link sees a complete record.
    Ref Found = __atomic_load_n(Link, __ATOMIC_ACQUIRE);
    if (!Found) {
      Made = Made ? Made : Make();
      if (!Made ||
          __atomic_compare_exchange_n(Link, &Found, arena::refOf(Made), false,
                                      __ATOMIC_RELEASE, __ATOMIC_ACQUIRE))
        return Made;
    }
    T *Record = arena::at<T>(Found);
    if (Matches(*Record))
      return Record;
    Link = &Record->Links[Hash >> 63];
  }
}

/// Many trees, among which the top of the hash chooses. Each level that it
/// spares is a miss in the caches. Only one thread may use it.
class SearchForest {
public:
  template <typename T, typename Predicate, typename Factory>
  T *findOrAdd(uint64_t Hash, Predicate Matches, Factory Make) {
    IsUsed = true;
    return rt::findOrAdd<T>(Roots[Hash >> (64 - Bits)], Hash << Bits, Matches,
                            Make);
  }

  bool isUsed() const { return IsUsed; }

  /// One that was not used keeps its pages untouched.
  void clear() {
    if (IsUsed)
      __builtin_memset(Roots, 0, sizeof(Roots));
    IsUsed = false;
  }

private:
  static constexpr uint32_t Bits = 12;
  bool IsUsed = false;
  Ref Roots[1 << Bits] = {};
};

/// Adds \p Record, which is at \p Self, to the front of the list at \p Head.
template <typename T> void prepend(Ref &Head, T &Record, Ref Self) {
  Record.Next = __atomic_load_n(&Head, __ATOMIC_RELAXED);
  // Release: pairs with the acquire in firstOf.
  while (!__atomic_compare_exchange_n(&Head, &Record.Next, Self, true,
                                      __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
}

template <typename T> void prepend(Ref &Head, T &Record) {
  prepend(Head, Record, arena::refOf(&Record));
}

template <typename T> T *firstOf(const Ref &Head) {
  return arena::at<T>(__atomic_load_n(&Head, __ATOMIC_ACQUIRE));
}
template <typename T> T *nextOf(const T *Record) {
  return arena::at<T>(Record->Next);
}

} // namespace footfall::rt

#endif
