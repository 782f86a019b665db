// The frame table has a word of its own for each word of every stack, so no two
// frames share one. It is one for the process, because fibers move between
// threads. It grows a window at a time, as stacks do, and whoever next has a
// stack at those addresses takes the window over.

#include "rewritten/FrameTable.h"
#include "rewritten/AddressMap.h"
#include "tree/Threads.h"

using footfall::abi::FrameWindow;

namespace footfall::rt {

const FrameWindow NoFrames = {};

namespace {

AddressMap<FrameWindow, &FrameWindow::Begin> Windows;

/// Memory that no window has yet: its address, plus how many windows it holds.
/// Relaxed, like the total: the memory is all zeroes.
uint64_t Stock, NumMapped;

/// Zero when memory has run out. One mapping for each window could use up the
/// kernel's limit on mappings, and large ones the limit on locked memory. So
/// each adds an eighth.
uint64_t takeWords() {
  uint64_t Old = __atomic_load_n(&Stock, __ATOMIC_RELAXED);
  while (uint64_t Left = Old % PageSize)
    if (__atomic_compare_exchange_n(&Stock, &Old, Old + FrameWindowSize - 1,
                                    true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return Old - Left;

  uint64_t Extra =
      smaller(__atomic_load_n(&NumMapped, __ATOMIC_RELAXED) / 8, PageSize - 1);
  uint64_t New = addressOf(mapMemory((1 + Extra) * FrameWindowSize));
  if (!New)
    return 0;
  __atomic_fetch_add(&NumMapped, 1 + Extra, __ATOMIC_RELAXED);
  uint64_t Rest = New + FrameWindowSize;
  if (Extra && !__atomic_compare_exchange_n(&Stock, &Old, Rest + Extra, false,
                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    systemCall(SYS_munmap, Rest, Extra * FrameWindowSize);
  return New;
}

uint64_t windowStart(uint64_t Address) {
  return Address - Address % FrameWindowSize;
}

/// Acquire and release: the distance is the last field to be set.
bool hasWords(const FrameWindow &W) {
  return __atomic_load_n(&W.Distance, __ATOMIC_ACQUIRE);
}

const FrameWindow *provideWindow(uint64_t Address) {
  FrameWindow *W = Windows.findOrAdd(windowStart(Address));
  if (W && hasWords(*W))
    return W;
  uint64_t Memory = W ? takeWords() : 0, Unset = 0;
  if (!Memory) {
    arena::noteLoss(file::DroppedCalls);
    return nullptr;
  }
  // Relaxed: threads that race here all store the same.
  __atomic_store_n(&W->End, W->Begin + FrameWindowSize, __ATOMIC_RELAXED);
  __atomic_compare_exchange_n(&W->Distance, &Unset, Memory - W->Begin, false,
                              __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  return W;
}

} // namespace

const FrameWindow *findFrameWindow(uint64_t Address) {
  const FrameWindow *W = Windows.find(windowStart(Address));
  return W && hasWords(*W) ? W : nullptr;
}

uint64_t *frameWord(uint64_t Address) {
  const FrameWindow *W = provideWindow(Address);
  return W ? wordIn(*W, Address) : nullptr;
}

uint64_t *moveToFrame(uint64_t Frame) {
  if (uint64_t *Word = wordIn(*Words.Frames, Frame))
    return Word;
  const FrameWindow *W = provideWindow(Frame);
  if (!W)
    return nullptr;
  Words.Frames = W;
  return wordIn(*W, Frame);
}

} // namespace footfall::rt
