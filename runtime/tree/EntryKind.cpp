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

Origin examine(uint64_t Address) {
  // Asking the loader first spares a sandboxed program the system calls.
  bool InOnePage = Address % PageSize >= 8 &&
                   Address % PageSize + CodeAfterReturnAddress <= PageSize;
  if (!(InOnePage && isInModule(Address)) &&
      (Address < PageSize || !isReadable(Address - 8) ||
       !isReadable(Address + 1)))
    return Origin::Trampoline;
  if (isSignalReturn(Address))
    return Origin::Signal;
  if (!followsCall(Address))
    return Origin::Trampoline;
  Slice Name = libraryAt(Address).afterLast('/');
  if (Name == "libc.so.6" || Name.startsWith("ld-linux"))
    return Origin::CLibrary;
  return Name.startsWith("libstdc++.so") || Name.startsWith("libgomp.so")
             ? Origin::CxxLibrary
             : Origin::OtherCall;
}

} // namespace

Origin originOf(uint64_t Address) {
  // Each word is an address and its answer. Relaxed: it stands alone.
  constexpr uint64_t TableBits = 10, AnswerBits = 3;
  static uint64_t Known[1 << TableBits];
  uint64_t &Place = Known[mixHash(Address) >> (64 - TableBits)];
  uint64_t Word = __atomic_load_n(&Place, __ATOMIC_RELAXED);
  if (!Word || Word >> AnswerBits != Address) {
    Word = Address << AnswerBits | static_cast<uint8_t>(examine(Address));
    __atomic_store_n(&Place, Word, __ATOMIC_RELAXED);
  }
  return static_cast<Origin>(Word % (1 << AnswerBits));
}

EntryKind classifyEntry(const Node &Current, const uint64_t *Return) {
  Origin From = originOf(*Return);
  if (From == Origin::Trampoline)
    return {true, file::FiberEntry};
  const Node *Other = otherStackOf(Current);
  bool InHandler = Other && (Other->Flags & file::SignalEntry);
  // A handler that interrupts another must not count in the same nodes.
  if (From == Origin::Signal)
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

} // namespace footfall::rt
