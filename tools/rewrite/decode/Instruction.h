// One machine instruction, reduced to what moving it and probing it depend on.

#ifndef FOOTFALL_REWRITE_DECODE_INSTRUCTION_H
#define FOOTFALL_REWRITE_DECODE_INSTRUCTION_H

#include "rewrite/Input.h"

#include <optional>

namespace footfall::rewrite {

/// Numbered as in the machine code.
enum Register : uint8_t {
  // clang-format off
  Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15,
  // clang-format on
  Rip,
  NoRegister
};

/// A bit for each general register, and above them one for each status flag.
using RegisterSet = uint32_t;
constexpr RegisterSet setOf(Register R) { return R < Rip ? 1U << R : 0; }
constexpr RegisterSet AllRegisters = 0xffff;
constexpr RegisterSet CarryFlag = 1 << 16, ParityFlag = 1 << 17,
                      ZeroFlag = 1 << 18, SignFlag = 1 << 19,
                      OverflowFlag = 1 << 20;
constexpr RegisterSet AllFlags = 0x1f << 16;

/// Where control goes next.
enum class Flow : uint8_t {
  Next,
  Jump,
  /// A conditional jump.
  Branch,
  Call,
  IndirectJump,
  IndirectCall,
  Return,
  /// It faults.
  Stop,
};

/// What an instruction does with the address in it.
enum class Use : uint8_t {
  None,
  Goes,
  Accesses,
  Computes,
  /// An immediate or a displacement, which need not be an address at all.
  Mentions,
};

struct Instruction {
  Address At, Target;
  RegisterSet Reads;
  /// Those whose old value is certain to be gone.
  RegisterSet Kills;
  /// The general registers that it may change.
  uint16_t Changes;
  uint8_t Size, Cycles;
  Flow Kind;
  Use TargetUse;
  /// Of its %rip-relative displacement, or zero.
  uint8_t RelativeField;
  /// A Branch's condition code, or CountBranch.
  uint8_t Condition : 5;
  /// It does nothing, or it is the kind of trap that fills gaps.
  bool IsFiller : 1;
  bool ReachesBelowStack : 1;
  /// It could reach below the stack pointer in a way that cannot be followed.
  bool CopiesStack : 1;
  /// It enters the kernel, which may start a task that shares the cursor. Or it
  /// sets the direction flag, with which the runtime cannot run.
  bool IsDisruptive : 1;

  /// loop, jrcxz and their kin, which have only a short form.
  static constexpr uint8_t CountBranch = 16;

  Address end() const { return At + Size; }
  bool isCall() const {
    return Kind == Flow::Call || Kind == Flow::IndirectCall;
  }
  bool fallsThrough() const {
    return Kind == Flow::Next || Kind == Flow::Branch || isCall();
  }
};

/// A register, or a place in memory.
struct Operand {
  /// With Rip, the offset is the address itself.
  Register Base = NoRegister;
  int64_t Offset = 0;
  Register Index = NoRegister;
  uint8_t Scale = 1;
  /// The prefix byte for %fs or %gs, or zero.
  uint8_t SegmentPrefix = 0;
  bool IsRegister = false;

  static Operand of(Register R) { return {.Base = R, .IsRegister = true}; }
  static Operand at(Address Place) {
    return {Rip, static_cast<int64_t>(Place)};
  }
  RegisterSet registers() const { return setOf(Base) | setOf(Index); }
};

/// Nothing if the bytes are no instruction, or one that cannot be moved or that
/// no program would run. The latter is how data among code is found.
std::optional<Instruction> decode(llvm::StringRef Bytes, Address At);

/// Where an indirect jump or call, which decode has accepted, finds its target.
Operand targetOperand(llvm::StringRef Bytes, Address At);

// These two take an instruction that decode has accepted.

/// The eight bytes that it reads, if they are at a register plus an offset.
std::optional<Operand> wordReadBy(llvm::StringRef Bytes);

/// A rep movs or a rep stos.
struct Repetition {
  bool Copies;
  uint8_t ItemSize;
};
std::optional<Repetition> repetitionOf(llvm::StringRef Bytes);

} // namespace footfall::rewrite

#endif
