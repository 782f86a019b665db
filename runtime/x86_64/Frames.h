// A sampled thread's registers and stack, and the instructions by which one
// function leads to another.

#ifndef FOOTFALL_RUNTIME_X86_64_FRAMES_H
#define FOOTFALL_RUNTIME_X86_64_FRAMES_H

#include "system/Strings.h"

namespace footfall::rt {

/// By their DWARF numbers.
enum : uint8_t { Rbx = 3, Rbp = 6, Rsp = 7, Rip = 16, NumRegisters };

/// How to get from a frame at one instruction to its caller's.
struct Step {
  /// Compilers address frames by no others that a callee saves.
  static constexpr uint8_t Followed[] = {Rip, Rbp, Rbx};
  static constexpr int32_t Unchanged = 0, Unknown = INT32_MAX;

  /// The caller's stack pointer is this register plus the offset.
  uint8_t Base = NumRegisters;
  int32_t Offset = 0;
  /// For each that is followed: where it is saved, from that stack pointer.
  int32_t SavedAt[sizeof(Followed)] = {Unknown};

  bool isKnown() const { return Base < Rip && SavedAt[0] != Unknown; }
  /// As in a thread's first function.
  bool isOutermost() const { return Base < Rip && SavedAt[0] == Unknown; }
  static constexpr Step atEntry() { return {Rsp, 8, {-8}}; }
};

class Snapshot {
public:
  /// Of the kernel's perf_event_x86_regs: all general ones, and %rip.
  static constexpr uint64_t SampledMask = 0xff01ff;
  static constexpr uint32_t NumSampled = NumRegisters;

  Snapshot() = default;
  /// \p Stack is from the stack pointer up.
  Snapshot(const uint64_t (&Sampled)[NumSampled], Slice Stack);

  /// Of a thread that is blocked. No other register is known. It lasts until
  /// the next is made.
  Snapshot(uint64_t Address, uint64_t StackPointer);

  uint64_t address() const { return Registers[Rip]; }

  /// False if the caller's frame is not within the copy of the stack.
  bool goUp(const Step &How);

  /// Copies more of the stack, as it is now, if the last frames that were
  /// passed are still there. It lasts until the next such call.
  bool reach(const Step &How);

  /// Works out the frame pointer of the function at \p Start, in \p Module, if
  /// \p How needs that and it is not known.
  void findFramePointer(const Step &How, uint64_t Start, Range Module);

private:
  static constexpr uint64_t LargestFrame = 1 << 20;

  void copyStack(uint64_t Size);
  uint64_t wordAt(uint64_t Address) const;

  /// The last few return addresses, and where they were.
  struct Landmark {
    uint64_t At, Value;
  } Passed[3] = {};
  uint32_t NumPassed = 0;
  /// Zero where it is not known.
  uint64_t Registers[NumRegisters] = {};
  uint64_t Bottom = 0;
  Slice Stack;
};

/// The word of the GOT that the code at \p Address jumps through, as a PLT
/// entry does. Zero if it is other code.
uint64_t wordJumpedThrough(uint64_t Address);

/// The function that the call before \p Return leads to, or the word of the GOT
/// that holds it. Zero unless that is in \p Module.
uint64_t calleeBefore(uint64_t Return, Range Module);

} // namespace footfall::rt

#endif
