// Nodes that several contexts take turns with.
//
// A slot that has no node of its own leads to a lease, which matches no key, so
// each call through it comes to the runtime. That lends the callee a node until
// its frame has gone, and notes the slot in the lease. No node is lent to two
// frames at once. So the leases above any cursor spell out its whole stack, and
// a fiber that moves to another thread shares no counter with it.

#ifndef FOOTFALL_RUNTIME_TREE_LEASES_H
#define FOOTFALL_RUNTIME_TREE_LEASES_H

#include "tree/Threads.h"

namespace footfall::rt {

/// How a lease's node was entered. It is read and written as one word.
struct alignas(8) Way {
  Ref Slot;
  /// The thread's NumLeases at the time.
  uint32_t Stamp;
};

/// A thread's latest leases, by stamp: the Way that each one replaced. The
/// keeper takes microseconds to read a stack, and undoes these.
constexpr uint32_t LengthOfLog = 4096;

struct Lease : image::Lease {
  /// The address of the holder's return address.
  uint64_t Frame;
  Way Entered;
  /// The low half of what was there.
  uint32_t Return;
  /// A slot with this many calls may have earned a node. Zero where every call
  /// has to take the long way.
  uint32_t Price;
  /// In a ring.
  Ref Next, Pool;
  /// Off a thread's own stack: the Entry of the holder's, and the nearest lease
  /// above the holder there, with the stamp that it had.
  Ref Stack, Above;
  uint32_t AboveStamp;
};

/// One thread's nodes for one function, which can stand in for each other. One
/// with no function has the leases for long chains of tail calls. And one whose
/// path is such a lease has only its hand, which is that lease's node.
struct Pool {
  /// The contexts that it is for. Any other value is the hash of one path,
  /// which fibers share without loss.
  enum : uint64_t { AnyOnOwnStack, AnyOnOtherStacks };

  Ref Links[2];
  uint64_t Path;
  Ref Unit;
  uint32_t Index;
  Ref Thread;
  /// Where the search for a free one goes on.
  Ref Hand;
  /// See budget::grant.
  uint32_t Granted;
  /// Those of WayIn.
  uint8_t Flags;

  bool isCoarse() const { return Path <= AnyOnOtherStacks; }
};

/// Null unless \p S leads to one.
inline Lease *leaseIn(const Slot &S) {
  uint64_t Key = addressOf(&S) + S.Child;
  return *pointerTo<uint64_t>(Key) == image::Lease::Mark
             ? pointerTo<Lease>(Key - __builtin_offsetof(image::Lease, Key))
             : nullptr;
}

inline Lease *leaseOf(const Node &N) {
  return N.Flags & file::Leased ? arena::at<Lease>(N.Links[0]) : nullptr;
}

inline Node &nodeOf(const Lease &L) { return *arena::at<Node>(L.Node); }

/// A node, and then those above it on the stack of whoever is in it now. It
/// ends even where fibers that share one stack have tied leases in a circle.
class Callers {
public:
  explicit Callers(Node *First) : At(First) {}

  Callers begin() const { return *this; }
  Callers end() const { return Callers(nullptr); }
  Node *operator*() const { return At; }
  bool operator==(const Callers &Other) const { return At == Other.At; }
  void operator++();

private:
  Node *At, *Marked = nullptr;
  uint64_t NumSteps = 0;
};

/// The Entry of the fiber or signal handler that is in \p N. Null on a thread's
/// own stack.
const Node *otherStackOf(const Node &N);

/// For the function that \p Shape describes. Null if it is missing, and is not
/// to be added or cannot be.
Pool *findPool(Thread &T, const Node &Shape, uint64_t Path, bool Add);

/// Null unless \p S, a slot of \p Parent, is a tail call in a long chain.
Node *continueChain(Thread &T, const Node &Shape, const Node &Parent,
                    const Slot &S);

/// Lends a node to the function that \p S has just called. A new one is like
/// \p Shape. Null when memory has run out.
Node *lend(Thread &T, Pool &From, const Node &Shape, Slot &S,
           const uint64_t *Frame);

/// The same, where \p S leads to \p Last already.
Node *lendAgain(Thread &T, const Lease &Last, Slot &S, const uint64_t *Frame);

} // namespace footfall::rt

#endif
