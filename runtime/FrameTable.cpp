// A table goes with its thread's tree, whose nodes it has.

#include "FrameTable.h"
#include "Threads.h"

namespace footfall::rt {

/// Frames this far apart share a word. Only what is used takes memory.
static constexpr uint32_t FrameTableSize = 4 << 20;

void provideFrameTable() {
  Thread *T = ThisThread;
  if (Words.FrameMask || !T)
    return;
  SignalBlock Blocked;
  if (!T->FrameTable)
    T->FrameTable = reinterpret_cast<uint64_t *>(mapMemory(FrameTableSize));
  if (!T->FrameTable)
    return arena::noteLoss(file::DroppedCalls);
  Words.FrameTable = T->FrameTable;
  // A signal handler must not see the new mask with the old table.
  __atomic_signal_fence(__ATOMIC_RELEASE);
  Words.FrameMask = FrameTableSize - sizeof(uint64_t);
}

} // namespace footfall::rt
