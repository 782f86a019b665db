// A signal handler returns to the sigreturn system call. A fiber's first
// function either returns to a place that no call instruction leads to, or runs
// far from the stack that the cursor's frames are on.
//
// A fiber's stack has no known end, so a callback on it looks like the start of
// another fiber next to it. That case gets what suits both: it hangs below the
// call, and it has an Entry for each page of stack.

#include "tree/EntryKind.h"
#include "arena/SearchTree.h"
#include "tree/Leases.h"
#include "tree/Modules.h"
#include "x86_64/Processor.h"

namespace footfall::rt {
namespace {

constexpr uint64_t LargestFiberStack = uint64_t{8} << 20;

enum Origin : uint64_t { AfterCall = 1, Signal = 2, Trampoline = 3 };

Origin examine(uint64_t Address) {
  // Asking the loader first spares a sandboxed program the system calls.
  bool InOnePage = Address % PageSize >= 8 &&
                   Address % PageSize + CodeAfterReturnAddress <= PageSize;
  if (!(InOnePage && isInModule(Address)) &&
      (Address < PageSize || !isReadable(Address - 8) ||
       !isReadable(Address + 1)))
    return Trampoline;
  if (isSignalReturn(Address))
    return Signal;
  return followsCall(Address) ? AfterCall : Trampoline;
}

Origin originOf(uint64_t Address) {
  // Each word is an address and its answer. Relaxed: it stands alone.
  static uint64_t Known[64];
  uint64_t &Place = Known[mixHash(Address) >> 58];
  uint64_t Word = __atomic_load_n(&Place, __ATOMIC_RELAXED);
  if (!Word || Word >> 2 != Address) {
    Word = Address << 2 | examine(Address);
    __atomic_store_n(&Place, Word, __ATOMIC_RELAXED);
  }
  return static_cast<Origin>(Word & 3);
}

} // namespace

EntryKind classifyEntry(const Node &Current, const uint64_t *Return) {
  Origin From = originOf(*Return);
  if (From == Trampoline)
    return {true, file::FiberEntry};
  const Node *Other = otherStackOf(Current);
  bool InHandler = Other && (Other->Flags & file::SignalEntry);
  // A handler that interrupts another must not count in the same nodes.
  if (From == Signal)
    return {!InHandler, file::SignalEntry};
  if (InHandler)
    return {false, 0};

  uint64_t Frame = addressOf(Return);
  bool IsOwn = isOnOwnStack(Frame);
  if (!Other)
    return IsOwn ? EntryKind{false, 0} : EntryKind{true, file::FiberEntry};
  // A scheduler without probes has left the fiber, and the cursor is stale.
  if (IsOwn && !isOnOwnStack(Other->Key * PageSize))
    return {true, 0};
  return {(Other->Key + 1) * PageSize - Frame >= LargestFiberStack,
          file::FiberEntry};
}

bool startsFiber(uint64_t ReturnAddress) {
  return originOf(ReturnAddress) == Trampoline;
}

} // namespace footfall::rt
