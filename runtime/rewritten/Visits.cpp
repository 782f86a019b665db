// The visits, by frame. A visit may be a signal handler's, and the code that it
// interrupted counts wherever the cursor is afterwards, so none may be lost.
// There is one map for the process, because fibers move between threads. A
// frame that longjmp abandons is simply begun again.

#include "rewritten/Visits.h"

namespace footfall::rt {

AddressMap<Visit, &Visit::Frame> Visits;

namespace {

/// Relaxed: the thread that needs to know is the one that set it.
bool HasFailed;

Visit *addVisit(uint64_t Frame) {
  Visit *V = Visits.findOrAdd(Frame);
  if (!V)
    __atomic_store_n(&HasFailed, true, __ATOMIC_RELAXED);
  return V;
}

} // namespace

void beginVisit(uint64_t Frame) {
  if (Visit *V = addVisit(Frame))
    V->begin();
}

void endVisit(uint64_t Frame) {
  Visit *V = findVisit(Frame);
  if (V && V->Saved) {
    Cursor = V->Saved;
    Bookkeeping::resume();
    V->Saved = nullptr;
  } else if (__atomic_load_n(&HasFailed, __ATOMIC_RELAXED)) {
    // Any function can go on counting there.
    Cursor = &scratchNode(abi::MaxSlots, abi::NodeRestoresCursor)->Self;
  }
}

void copyVisit(uint64_t To, uint64_t From) {
  const Visit *Old = findVisit(From);
  bool IsOpen = Old && Old->Saved;
  if (Visit *New = IsOpen ? addVisit(To) : findVisit(To))
    *New = IsOpen ? Visit{To, Old->Saved, nullptr, Old->Caller} : Visit{To};
}

} // namespace footfall::rt
