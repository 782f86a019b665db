// Compiled probes keep the node in the frame, so it goes wherever the frame is
// copied. This does the same for rewritten functions with no gap: when bytes
// that hold frames are copied, their words in the frame table and their visits
// are copied too. So it does not matter how the program then switches stacks,
// nor how often it resumes one copy.
//
// A copy need not be aligned as the stack was. Its words in the table have the
// remainder of the frame's address in their low bits.

#include "rewritten/StackCopies.h"
#include "rewritten/FrameTable.h"
#include "rewritten/Visits.h"
#include "tree/EntryKind.h"
#include "tree/Modules.h"

namespace footfall::rt {
namespace {

constexpr uint64_t WordSize = sizeof(uint64_t);

/// Calls Test(frame, node) for each word in use, until one passes.
template <typename Predicate>
bool anyFrame(uint64_t Begin, uint64_t End, Predicate Test) {
  for (uint64_t At = Begin - Begin % WordSize; At < End;) {
    uint64_t Stop = smaller(roundUp(At + 1, FrameWindowSize), End);
    if (const abi::FrameWindow *W = findFrameWindow(At))
      for (; At < Stop; At += WordSize) {
        uint64_t Word = *pointerTo<uint64_t>(At + W->Distance);
        uint64_t Frame = At + Word % WordSize;
        if (Word && Frame >= Begin && Frame + WordSize <= End &&
            Test(Frame, *pointerTo<Node>(Word - Word % WordSize)))
          return true;
      }
    At = Stop;
  }
  return false;
}

/// A function that returns leaves its word behind, so an ordinary local array
/// has some. Copying those would only spread the table over the heap.
bool holdsReturnAddress(uint64_t Frame, const Node &N) {
  // Moved code lies after its descriptors, and within reach of them.
  constexpr uint64_t Reach = uint64_t{1} << 31;
  uint64_t Value = 0;
  __builtin_memcpy(&Value, pointerTo<char>(Frame), sizeof(Value));
  const Visit *V = findVisit(Frame);
  return (V && V->Saved && V->Caller == Value) ||
         (Value - N.Key < Reach && isInModule(Value) &&
          originOf(Value) != Origin::Trampoline);
}

} // namespace

void footfallCopy(uint64_t To, uint64_t From, uint64_t Size) {
  // No memory is that large. The call is about to fail.
  if (Size > NoKey || !anyFrame(From, From + Size, holdsReturnAddress))
    return;
  anyFrame(From, From + Size, [&](uint64_t Frame, const Node &N) {
    uint64_t Copy = To + (Frame - From);
    if (uint64_t *Word = frameWord(Copy))
      *Word = addressOf(&N) + Copy % WordSize;
    copyVisit(Copy, Frame);
    return false;
  });
}

} // namespace footfall::rt
