// Only the few encodings that linkers and compilers use for calls are read.

#include "x86_64/Frames.h"
#include "keeper/Subject.h"
#include "system/Buffer.h"

namespace footfall::rt {
namespace {

constexpr uint64_t DistanceSize = sizeof(int32_t);
/// Of a stack, for each read.
constexpr uint64_t UsualCopy = 4 * PageSize;

/// \p Code starts at \p Address, and its distance follows \p Opcode.
uint64_t targetOf(Slice Opcode, Slice Code, uint64_t Address) {
  int32_t Distance = 0;
  if (!Code.startsWith(Opcode))
    return 0;
  __builtin_memcpy(&Distance, Code.begin() + Opcode.size(), DistanceSize);
  return Address + Opcode.size() + DistanceSize + Distance;
}

} // namespace

Snapshot::Snapshot(const uint64_t (&Sampled)[NumSampled], Slice Stack)
    : Stack(Stack) {
  constexpr uint8_t InKernelsOrder[NumSampled] = {
      0, Rbx, 2, 1, 4, 5, Rbp, Rsp, Rip, 8, 9, 10, 11, 12, 13, 14, 15};
  for (uint32_t I = 0; I != NumSampled; ++I)
    Registers[InKernelsOrder[I]] = Sampled[I];
  Bottom = Registers[Rsp];
}

Snapshot::Snapshot(uint64_t Address, uint64_t StackPointer) {
  Registers[Rip] = Address;
  Registers[Rsp] = StackPointer;
  copyStack(UsualCopy);
}

/// What lies past the stack's end reads as zeroes.
void Snapshot::copyStack(uint64_t Size) {
  static Buffer Room;
  char *Copy = Room.reserve(Size);
  Bottom = Registers[Rsp];
  Stack = {Copy, Copy ? Size : 0};
  __builtin_memset(Copy, 0, Stack.size());
  subject::read(Bottom, Copy, Stack.size());
}

uint64_t Snapshot::wordAt(uint64_t Address) const {
  uint64_t Word = 0;
  if (Slice Bytes = Stack.drop(Address - Bottom); Bytes.size() >= sizeof(Word))
    __builtin_memcpy(&Word, Bytes.begin(), sizeof(Word));
  return Word;
}

bool Snapshot::reach(const Step &How) {
  if (!How.isKnown() || !Registers[How.Base])
    return false;
  uint64_t Size = Registers[How.Base] + How.Offset - Registers[Rsp];
  if (Size > LargestFrame)
    return false;
  copyStack(Size + UsualCopy);
  for (const Landmark &Each : Passed)
    if (Each.At && subject::read<uint64_t>(Each.At) != Each.Value)
      return false;
  return true;
}

bool Snapshot::goUp(const Step &How) {
  if (!How.isKnown() || !Registers[How.Base])
    return false;
  uint64_t Above = Registers[How.Base] + How.Offset;
  if (Above <= Registers[Rsp] || Above - Bottom > Stack.size())
    return false;
  uint64_t Callers[NumRegisters] = {};
  for (uint32_t I = 0; I != sizeof(Step::Followed); ++I) {
    uint8_t Which = Step::Followed[I];
    uint64_t At = Above + How.SavedAt[I];
    // An epilogue may have popped it, while the table still says where it was.
    if (How.SavedAt[I] == Step::Unchanged || At < Registers[Rsp])
      Callers[Which] = Which == Rip ? 0 : Registers[Which];
    else if (At + sizeof(uint64_t) <= Above)
      Callers[Which] = wordAt(At);
  }
  Passed[NumPassed++ % (sizeof(Passed) / sizeof(*Passed))] = {
      Above + How.SavedAt[0], Callers[Rip]};
  Callers[Rsp] = Above;
  __builtin_memcpy(Registers, Callers, sizeof(Callers));
  return address();
}

uint64_t wordJumpedThrough(uint64_t Address) {
  char Bytes[16] = {};
  subject::read(Address, Bytes, sizeof(Bytes));
  Slice Code(Bytes, sizeof(Bytes));
  // endbr64, the bnd prefix, and the mov by which mold numbers its entries.
  Code = Code.drop(Code.startsWith("\xf3\x0f\x1e\xfa") ? 4 : 0);
  Code = Code.drop(Code.startsWith("\xf2")       ? 1
                   : Code.startsWith("\x41\xbb") ? 6
                                                 : 0);
  return targetOf("\xff\x25", Code, Address + (Code.begin() - Bytes));
}

uint64_t calleeBefore(uint64_t Return, Range Module) {
  char Bytes[2 + DistanceSize] = {};
  uint64_t Start = Return - sizeof(Bytes);
  subject::read(Start, Bytes, sizeof(Bytes));
  Slice Code(Bytes, sizeof(Bytes));
  if (uint64_t Word = targetOf("\xff\x15", Code, Start); Module.contains(Word))
    return Word;
  uint64_t Target = targetOf("\xe8", Code.drop(1), Start + 1);
  if (!Module.contains(Target))
    return 0;
  uint64_t Word = wordJumpedThrough(Target);
  return Module.contains(Word) ? Word : Target;
}

} // namespace footfall::rt
