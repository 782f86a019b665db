#include "heap/Peak.h"

namespace footfall::rt::heap {

Ledger TheLedger;

namespace {

/// A thread whose credit is closed waits for the lock at its next change, so
/// the room is true once the last one is.
void closeCredits() {
  for (Thread *T = arena::at<Thread>(TheLedger.Creditors); T;
       T = arena::at<Thread>(T->NextCreditor))
    TheLedger.Room += __atomic_exchange_n(&T->Credit, 0, __ATOMIC_RELAXED) >> 1;
  TheLedger.Creditors = 0;
}

/// Only the lock's holder opens or closes a credit.
void renewCredit(Thread &T, int64_t Bytes) {
  int64_t Old =
      __atomic_exchange_n(&T.Credit, 2 * Bytes + IsOpen, __ATOMIC_RELAXED);
  TheLedger.Room += (Old >> 1) - Bytes;
  if (Old & IsOpen)
    return;
  T.NextCreditor = TheLedger.Creditors;
  TheLedger.Creditors = arena::refOf(&T);
}

} // namespace

void settle(image::Heap &All, Thread *T, int64_t Bytes) {
  constexpr int64_t RoomOverCredit = 4;
  Guard Mine(TheLedger.IsLocked);
  if (!Mine)
    return arena::noteLoss(file::DroppedBlocks);
  int64_t &Room = TheLedger.Room;
  if (uint64_t Now = All.numSets(); Now != TheLedger.NumSets) {
    closeCredits();
    Room = 0;
    __atomic_store_n(&TheLedger.NumSets, Now, __ATOMIC_RELAXED);
  }
  Room += Bytes;
  T = hasThreads() ? T : nullptr;
  if (T)
    renewCredit(*T, 0);
  if (Room < 0)
    closeCredits();
  if (Room < 0) {
    Room = 0;
    __atomic_store_n(&All.NumPeaks, All.NumPeaks + 1, __ATOMIC_RELAXED);
  }
  if (T && Room)
    renewCredit(*T, Room / RoomOverCredit + 1);
}

} // namespace footfall::rt::heap
