// The contract between instrumented code and the runtime.
//
// Each thread has one word, its cursor, that points at a Slot in its calling
// context tree. A caller counts a call in the call site's slot and points the
// cursor there; the callee finds its own node through that slot. The sampler
// reads the same word to learn where the thread is. docs/architecture.md shows
// the probes in full.
//
// Every symbol carries the ABI's version, so a stale object fails to link.

#ifndef FOOTFALL_ABI_PROBEABI_H
#define FOOTFALL_ABI_PROBEABI_H

#include <stdint.h>

#define FOOTFALL_ABI_SYMBOL(Name) "__footfall_" #Name "_v2"

/// Thread-local, initial-exec: the address of a Slot.
#define FOOTFALL_CURSOR FOOTFALL_ABI_SYMBOL(cursor)
/// A callee's node was not in the slot. Takes its Function in %r11 and the
/// address of its return address in %r10, and returns the node in %r11. A
/// public function also passes its own address in %rax. Changes nothing else
/// but the flags.
#define FOOTFALL_ENTER FOOTFALL_ABI_SYMBOL(enter)
/// An indirect call has a new target. Takes the slot in %r11 and the target in
/// %r10, and returns the target's node in %r11. Otherwise like FOOTFALL_ENTER.
#define FOOTFALL_DISPATCH FOOTFALL_ABI_SYMBOL(dispatch)
/// For rare code: counts a call, and moves the cursor. Takes the node in the
/// register that it is named after, and the site's number in %al. Returns the
/// slot in %r11, and changes %rax and the flags.
#define FOOTFALL_CALL(Register) "__footfall_call_" Register "_v2"
/// The same for an indirect call, with FOOTFALL_DISPATCH's arguments. It keeps
/// %rax.
#define FOOTFALL_CALL_THROUGH FOOTFALL_ABI_SYMBOL(call_through)
/// void(const Unit *Begin, const Unit *End): each module's first constructor.
#define FOOTFALL_REGISTER FOOTFALL_ABI_SYMBOL(register)
/// void(): a constructor that --footfall-heap adds.
#define FOOTFALL_RECORD_HEAP FOOTFALL_ABI_SYMBOL(record_heap)
/// void(Event, int Value)
#define FOOTFALL_NOTIFY FOOTFALL_ABI_SYMBOL(notify)

/// The one function of the API whose calls get probes, as a library function's
/// do. The slot then says which function and line an amount is from, and the
/// tools leave the call itself out.
#define FOOTFALL_COUNT "footfall_count"

/// The section that holds a module's units, end to end.
#define FOOTFALL_UNIT_SECTION "footfall_units_v2"

namespace footfall::abi {

/// One call site in one calling context.
struct Slot {
  /// The distance from here to the key of the callee's node. Zero leads to
  /// itself, which matches no key, so probes can run in memory that is all
  /// zeroes. That is what a forked child has in place of its parent's nodes.
  uint64_t Child;
  uint64_t Count;
};

// A node's address is that of a Slot of its own, which counts entries and is
// where the cursor rests while the function's own code runs. Call sites' slots
// lie above it, and edge counters below, so both get short displacements.
constexpr int32_t SlotCountOffset = 8;
constexpr int32_t NodeKeyOffset = 16;
constexpr int32_t NodeFlagsOffset = 61;
constexpr int32_t NodeSlotsOffset = 64;

// An indirect call's slot leads to a table of its targets. These offsets are
// from where it leads. The mask has 16 bits. The signed 32 bits at
// TableEntriesOffset + 4 * (target >> TableShift & mask) are the distance on to
// a key, which may be that target. A target's node has zeroes in both places,
// and so is a table of itself alone. So is a slot that is all zeroes.
constexpr int32_t TableMaskOffset = 6;
constexpr int32_t TableEntriesOffset = 8;
/// Compilers align functions to 16 bytes, so lower bits say little.
constexpr int32_t TableShift = 4;

constexpr int32_t slotOffset(uint32_t Site) {
  return NodeSlotsOffset + static_cast<int32_t>(Site * sizeof(Slot));
}
constexpr int32_t counterOffset(uint32_t Counter) {
  return -static_cast<int32_t>((Counter + 1) * sizeof(uint64_t));
}

/// In a node's flags: the caller has no probes, so nobody else will put the
/// cursor back, and this function has to outlive its tail calls to do so.
constexpr uint8_t NodeRestoresCursor = 1;

constexpr uint32_t MaxSlots = UINT16_MAX;
constexpr uint32_t MaxCounters = UINT16_MAX;

/// What the runtime knows of a function. Its address is its nodes' key.
struct Function {
  enum : uint32_t {
    /// Can be entered by code without probes.
    Public = 1,
    /// Its probes came from the ELF rewriter. See RewrittenABI.h.
    Rewritten = 2,
    /// See TimelineABI.h.
    HasTimeline = 4,
    /// Its node's own slot counts how often it was entered.
    CountsEntries = 8,
  };
  uint32_t Index;
  uint32_t Flags;
  uint32_t NameHash;
  uint32_t AliasHash;
  uint32_t FirstSite;
  uint16_t NumSlots;
  uint16_t NumCounters;
};

/// A call site is one word: the hash of its target's name, plus these flags.
constexpr uint32_t SiteIsTailCall = 1;
/// The target is defined in the same unit, so it is no library function.
constexpr uint32_t SiteIsInUnit = 2;
constexpr uint32_t SiteHashMask = ~(SiteIsTailCall | SiteIsInUnit);

/// FNV-1a, with room for a call site's flags.
constexpr uint32_t hashName(const char *Name, uint64_t Length) {
  uint32_t Hash = 2166136261U;
  for (uint64_t I = 0; I != Length; ++I)
    Hash = (Hash ^ static_cast<uint8_t>(Name[I])) * 16777619U;
  return Hash & SiteHashMask;
}

/// One translation unit. It is followed by its Functions, its call sites' words
/// and its metadata, a zstd frame that only the tools look into.
struct Unit {
  enum : uint16_t {
    HasBlocks = 1,
    /// See LightABI.h.
    IsLight = 2,
    /// The linker's optimiser may inline its functions, probes and all.
    MayBeInlined = 4,
  };
  /// Of everything, a multiple of 8.
  uint32_t Size;
  uint16_t Flags;
  /// No function has more slots than this, nor more counters.
  uint16_t MostFigures;
  uint64_t Hash;
  /// From the unit to a zeroed 32-bit word that belongs to the runtime.
  int32_t StateOffset;
  uint32_t NumFunctions;
  uint32_t NumSites;
  uint32_t MetadataSize;

  const Function *functions() const {
    return reinterpret_cast<const Function *>(this + 1);
  }
  const uint32_t *sites() const {
    return reinterpret_cast<const uint32_t *>(functions() + NumFunctions);
  }
  uint64_t metadataOffset() const {
    return sizeof(Unit) + uint64_t{NumFunctions} * sizeof(Function) +
           uint64_t{NumSites} * sizeof(uint32_t);
  }
  static const Unit &of(const Function &F) {
    return reinterpret_cast<const Unit *>(&F - F.Index)[-1];
  }
};

/// The linker may have put zeroes between a section's units.
template <typename Visitor>
void forEachUnit(const Unit *Begin, const Unit *End, Visitor Visit) {
  for (const char *At = reinterpret_cast<const char *>(Begin);
       At < reinterpret_cast<const char *>(End);) {
    const Unit &Each = *reinterpret_cast<const Unit *>(At);
    At += Each.Size ? Each.Size : alignof(Unit);
    if (Each.Size)
      Visit(Each);
  }
}

/// The linker sends an executable's calls of the first functions in Heap.def
/// through these. A note that is named as FOOTFALL_RECORD_HEAP has the signed
/// 32-bit distance to it, or zero for none.
struct HeapLink {
  const Unit *UnitsBegin, *UnitsEnd;
  struct Jump {
    /// It starts out as the function's own address.
    uint64_t Target;
    /// They differ if the program has a wrapper of its own.
    uint64_t ChosenWrapper, OwnWrapper;
  } *Begin, *End;
};

/// Things that the C library gives the runtime no hook for.
enum class Event : uint32_t {
  /// An ifunc resolver starts, perhaps before thread-local storage exists.
  Resolver,
  /// _exit is next. The value is the status.
  BeforeExit,
  BeforeExec,
  /// daemon is next, which ends the parent unseen.
  BeforeDaemon,
  /// The exec or daemon call returned.
  Survived,
  /// A call that can fork without running fork handlers returned.
  MaybeForked,
  /// The value is the low half of a lock's address.
  MakingLock,
  /// The same, of an Ada protected object, which has its lock further on.
  MakingProtected,
  DestroyingLock,
  /// A try at the WantedLock returned. The value is zero if it succeeded, or
  /// for the second, if it failed.
  TriedLock,
  TestedLock,
  /// These two are never sent. The first depends on a system call's number.
  SystemCall,
  None,
};

static_assert(sizeof(Slot) == 16 && sizeof(Function) == 24 &&
              sizeof(Unit) == 32);
static_assert(__builtin_offsetof(Slot, Count) == SlotCountOffset);

} // namespace footfall::abi

#endif
