// The kernel does not tell a sleeper's %rbp, so it is looked for on the stack.

#include "keeper/Subject.h"
#include "x86_64/Frames.h"
#include "x86_64/Processor.h"

namespace footfall::rt {

/// What the prologue at \p Start subtracts from the stack pointer.
static uint64_t sizeOfVariables(uint64_t Start) {
  char Code[64] = {};
  subject::read(Start, Code, sizeof(Code));
  for (Slice Rest(Code, sizeof(Code)); Rest.size() >= 3 + sizeof(uint32_t);
       Rest = Rest.drop(1)) {
    uint32_t Size = 0;
    __builtin_memcpy(&Size, Rest.drop(3).begin(), sizeof(Size));
    if (Rest.startsWith("\x48\x83\xec"))
      return static_cast<uint8_t>(Size);
    if (Rest.startsWith("\x48\x81\xec"))
      return Size;
  }
  return 0;
}

/// The frame starts with its caller's frame pointer and a return address, which
/// follows a call of this very function.
void Snapshot::findFramePointer(const Step &How, uint64_t Start, Range Module) {
  constexpr uint64_t Alignment = 16;
  if (How.Base != Rbp || Registers[Rbp])
    return;
  for (uint64_t At = roundUp(Registers[Rsp], Alignment);
       At + Alignment - Bottom <= Stack.size(); At += Alignment) {
    uint64_t Outer = wordAt(At), Return = wordAt(At + sizeof(uint64_t));
    // The caller's module is not known, but its GOT is within reach of a call.
    constexpr uint64_t Reach = uint64_t{1} << 31;
    uint64_t Callee =
        Module.contains(Return) || Outer - At < LargestFrame
            ? calleeBefore(Return,
                           {Return - smaller(Return, Reach), Return + Reach})
            : 0;
    if (Callee &&
        (Callee == Start || subject::read<uint64_t>(Callee) == Start)) {
      Registers[Rbp] = At;
      return;
    }
  }
  // Or it was called through a pointer. The registers that it saved lie between
  // its variables and its start.
  constexpr uint64_t MostSaved = 5 * sizeof(uint64_t);
  const uint64_t Saved = Registers[Rsp] + sizeOfVariables(Start);
  for (uint64_t At = roundUp(Saved, Alignment); At <= Saved + MostSaved;
       At += Alignment) {
    char Code[CodeBeforeReturnAddress] = {};
    subject::read(wordAt(At + sizeof(uint64_t)) - sizeof(Code), Code,
                  sizeof(Code));
    if (followsCall(addressOf(Code + sizeof(Code)))) {
      Registers[Rbp] = At;
      return;
    }
  }
}

} // namespace footfall::rt
