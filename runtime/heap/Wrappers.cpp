// Each passes its arguments on as they are, and leaves errno alone. An
// exception goes through it, and so nothing has to be undone after the real
// call.
//
// One of an allocator's functions may call another, and both are wrapped. The
// inner one then counts the block. A block that is freed twice, or was never
// seen, is in no table, and is the allocator's business.

#include "heap/Wrappers.h"
#include "heap/Accounts.h"
#include "measure/Metrics.h"

#include <sys/mman.h>

#define WRAPPER [[gnu::section("footfall_wrappers")]]

// The linker defines them.
[[gnu::visibility("hidden")]] extern const char
    WrappersBegin[] asm("__start_footfall_wrappers"),
    WrappersEnd[] asm("__stop_footfall_wrappers");

namespace footfall::rt::heap {
namespace {

using Word = uint64_t;

/// Relaxed: each is set before its wrapper can be reached.
Word Reals[NumFunctions];

__thread struct {
  /// The last block that was counted, and how many there have been.
  Word Address, Size;
  uint32_t Count;
  /// The allocator's own mappings are the heap.
  bool IsInAllocator;
} Own;

template <Function Which, typename... Words>
[[gnu::always_inline]] inline Word callReal(Words... Arguments) {
  return pointerTo<Word(Words...)>(Reals[Which])(Arguments...);
}

/// The call of an allocator's function.
class Call {
public:
  [[gnu::always_inline]] Call() { Own.IsInAllocator = true; }

  [[gnu::always_inline]] Word gave(Word Address, Word Size,
                                   bool HasGrown = false) const {
    Own.IsInAllocator = false;
    if (!Address || (Own.Count != Count && Address - Own.Address <= Own.Size))
      return Address;
    Own = {Address, Size, Own.Count + 1};
    noteAllocation(Space::Allocator, Address, Size, HasGrown);
    return Address;
  }

private:
  const uint32_t Count = Own.Count;
};

template <Function Which> WRAPPER Word wrapSized(Word Size, Word B, Word C) {
  Call Made;
  return Made.gave(callReal<Which>(Size, B, C), Size);
}

template <Function Which> WRAPPER Word wrapAligned(Word Alignment, Word Size) {
  Call Made;
  return Made.gave(callReal<Which>(Alignment, Size), Size);
}

template <Function Which> WRAPPER Word wrapArray(Word Count, Word Size) {
  Call Made;
  return Made.gave(callReal<Which>(Count, Size), Count * Size);
}

template <Function Which>
WRAPPER Word wrapPosix(Word Result, Word Alignment, Word Size) {
  Call Made;
  Word Error = callReal<Which>(Result, Alignment, Size);
  Made.gave(static_cast<int>(Error) ? 0 : *pointerTo<Word>(Result), Size);
  return Error;
}

template <Function Which> WRAPPER Word wrapString(Word Text, Word Limit) {
  Call Made;
  Word Copy = callReal<Which>(Text, Limit);
  return Made.gave(Copy, Slice(pointerTo<char>(Copy)).size() + 1);
}

/// The old block goes before the new one comes, so they are never both live.
template <Function Which>
[[gnu::always_inline]] inline Word resize(Word Old, Word B, Word C, Word Size) {
  Block Taken = takeOut(Old);
  Call Made;
  Word New = callReal<Which>(Old, B, C);
  finishTaking(Old, Taken, /*IsFreed=*/New || !Size);
  return Made.gave(New, Size, Taken.Holding && Size > Taken.Size);
}

template <Function Which> WRAPPER Word wrapResize(Word Old, Word Size, Word C) {
  return resize<Which>(Old, Size, C, Size);
}

template <Function Which>
WRAPPER Word wrapResizeArray(Word Old, Word Count, Word Each) {
  Word Size = 0;
  return resize<Which>(Old, Count, Each,
                       __builtin_mul_overflow(Count, Each, &Size) ? UINT64_MAX
                                                                  : Size);
}

template <Function Which> WRAPPER Word wrapFree(Word Address, Word B, Word C) {
  if (Address)
    noteFree(Space::Allocator, Address);
  return callReal<Which>(Address, B, C);
}

void noteMapping(Word Size) {
  if (!Own.IsInAllocator && hasAccounts())
    addToMetric({file::MappedMetric, "bytes", true, file::Combining::Sum},
                Size);
}

template <Function Which>
WRAPPER Word wrapMap(Word At, Word Size, Word Rights, Word Flags, Word File,
                     Word Offset) {
  constexpr Word Large = Word{64} << 10;
  Word Result = callReal<Which>(At, Size, Rights, Flags, File, Offset);
  if (Result != addressOf(MAP_FAILED) && (Flags & MAP_ANONYMOUS) &&
      static_cast<int>(Rights) != PROT_NONE && Size >= Large)
    noteMapping(Size);
  return Result;
}

} // namespace

Slice nameOf(Function Which) {
  switch (Which) {
#define FOOTFALL_HEAP(Name, Shape)                                             \
  case For##Name:                                                              \
    return #Name;
#include "footfall/abi/Heap.def"
  case NumFunctions:
    break;
  }
  return {};
}

uint64_t wrap(Function Which, uint64_t Real) {
  Reals[Which] = Real;
  switch (Which) {
#define FOOTFALL_HEAP(Name, Shape)                                             \
  case For##Name:                                                              \
    return addressOf(wrap##Shape<For##Name>);
#include "footfall/abi/Heap.def"
  case NumFunctions:
    break;
  }
  return Real;
}

bool isInWrapper(uint64_t Address) {
  return Range{addressOf(WrappersBegin), addressOf(WrappersEnd)}.contains(
      Address);
}

} // namespace footfall::rt::heap
