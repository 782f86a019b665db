// Origins are in a table of fixed size, where a later one may replace an
// earlier one. Its pages cost nothing until they are used.

#include "waits/LockNotes.h"
#include "keeper/Subject.h"
#include "tree/Threads.h"

#include "footfall/abi/Locks.h"

using footfall::abi::Event;

namespace footfall::rt::notes {
namespace {

constexpr uint32_t OriginBits = 15;
/// GNAT's mutex is within so many bytes of the start of its object.
constexpr uint32_t ProtectedSize = 96;

struct alignas(8) Origin {
  /// The low half, plus one for a protected object.
  uint32_t Address;
  Ref Slot;
};
Origin Origins[1 << OriginBits];

/// Relaxed: it only saves work.
bool HasProtectedObjects;

Origin &entryFor(uint32_t Address) {
  return Origins[Address * abi::LockFactor >> (32 - OriginBits)];
}

/// Relaxed: each entry stands alone.
void setOrigin(uint32_t Address, Ref Slot) {
  Origin New{Address, Slot};
  __atomic_store(&entryFor(Address), &New, __ATOMIC_RELAXED);
}

Ref currentCall() {
  const Slot *S = ThisThread ? callInProgress(*ThisThread) : nullptr;
  return arena::contains(addressOf(S)) ? arena::refOf(S) : 0;
}

Ref readOrigin(uint32_t Address) {
  auto Found = subject::read<Origin>(addressOf(&entryFor(Address)));
  return Found.Address == Address && arena::view().get<Slot>(Found.Slot)
             ? Found.Slot
             : 0;
}

} // namespace

bool take(Event What, uint32_t Value) {
  switch (What) {
  case Event::MakingProtected:
    __atomic_store_n(&HasProtectedObjects, true, __ATOMIC_RELAXED);
    [[fallthrough]];
  case Event::MakingLock:
    setOrigin(Value + (What == Event::MakingProtected), currentCall());
    return true;
  case Event::DestroyingLock:
    if (__atomic_load_n(&entryFor(Value).Address, __ATOMIC_RELAXED) == Value)
      setOrigin(Value, 0);
    return true;
  case Event::TriedLock:
  case Event::TestedLock:
    if ((Value != 0) == (What == Event::TriedLock))
      Words.HeldLocks[abi::heldLockIndex(Words.WantedLock)] -= Words.WantedLock;
    return true;
  default:
    return false;
  }
}

Making findMaking(uint64_t Address) {
  Making Found{readOrigin(Address)};
  if (Found.Slot || !subject::read<bool>(addressOf(&HasProtectedObjects)))
    return Found;
  for (uint32_t Back = 0; !Found.Slot && Back <= ProtectedSize;
       Back += sizeof(uint64_t))
    Found.Slot = readOrigin(Address - Back + 1);
  return {Found.Slot, Found.Slot != 0};
}

} // namespace footfall::rt::notes
