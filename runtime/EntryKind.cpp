// A signal handler returns to the sigreturn system call. A fiber's first
// function either returns to a place that no call instruction leads to, or runs
// far from the stack that the cursor's frames are on.
//
// A wrong guess moves a subtree within the thread's tree, and changes no count.

#include "EntryKind.h"

namespace footfall::rt {
namespace {

/// mov $SYS_rt_sigreturn, %rax; syscall
constexpr Slice SignalReturn("\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05", 9);
constexpr uint64_t LargestFiberStack = uint64_t{8} << 20;

/// The last one seen. Relaxed: it only saves two system calls.
uint64_t KnownSignalReturn;

bool isSignalReturn(uint64_t Address) {
  if (Address &&
      Address == __atomic_load_n(&KnownSignalReturn, __ATOMIC_RELAXED))
    return true;
  if (!isReadable(Address) || !isReadable(Address + 1) ||
      Slice(pointerTo<char>(Address), SignalReturn.size()) != SignalReturn)
    return false;
  __atomic_store_n(&KnownSignalReturn, Address, __ATOMIC_RELAXED);
  return true;
}

bool followsCall(uint64_t Address) {
  if (Address < PageSize || !isReadable(Address - 8))
    return false;
  const auto *Code = pointerTo<uint8_t>(Address);
  constexpr uint8_t DirectCall = 0xe8, Group5 = 0xff, IndirectCall = 2;
  if (Code[-5] == DirectCall)
    return true;
  constexpr int IndirectLengths[] = {2, 3, 4, 6, 7};
  for (int Length : IndirectLengths)
    if (Code[-Length] == Group5 && (Code[1 - Length] >> 3 & 7) == IndirectCall)
      return true;
  return false;
}

bool isOnKnownStack(const Thread &T, const Node &Current, uint64_t Frame) {
  if (T.StackTop - Frame < T.StackSize)
    return true;
  for (const Node *N = &Current; N; N = parentOf(*N)) {
    if (N->Flags & file::SignalEntry)
      return true;
    if (N->Flags & file::FiberEntry)
      return (N->Key + 1) * PageSize - Frame < LargestFiberStack;
  }
  return false;
}

} // namespace

uint8_t classifyEntry(const Thread &T, const Node &Current,
                      const uint64_t *Return) {
  if (isSignalReturn(*Return))
    return file::SignalEntry;
  if (followsCall(*Return) && isOnKnownStack(T, Current, addressOf(Return)))
    return 0;
  return file::FiberEntry;
}

} // namespace footfall::rt
