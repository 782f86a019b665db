// Zydis decodes, and this file decides what its answer means for liveness.
// Every doubt is settled the safe way: a register counts as read, and not as
// killed.

#include "rewrite/decode/Instruction.h"
#include "rewrite/decode/Cycles.h"
#include "rewrite/decode/Decoded.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

RegisterSet flagsIn(ZydisAccessedFlagsMask Mask) {
  return ((Mask & ZYDIS_CPUFLAG_CF) ? CarryFlag : 0) |
         ((Mask & ZYDIS_CPUFLAG_PF) ? ParityFlag : 0) |
         ((Mask & ZYDIS_CPUFLAG_ZF) ? ZeroFlag : 0) |
         ((Mask & ZYDIS_CPUFLAG_SF) ? SignFlag : 0) |
         ((Mask & ZYDIS_CPUFLAG_OF) ? OverflowFlag : 0);
}

bool isPlausible(const Decoded &D, StringRef Bytes) {
  if (Bytes.starts_with(StringRef("\0\0", 2)) ||
      D.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ||
      D.mnemonic == ZYDIS_MNEMONIC_XBEGIN)
    return false;
  return !(D.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) ||
         D.mnemonic == ZYDIS_MNEMONIC_HLT;
}

std::optional<Flow> flowOf(const Decoded &D) {
  bool IsDirect = D.raw.imm[0].is_relative;
  switch (D.mnemonic) {
  case ZYDIS_MNEMONIC_JMP:
    return IsDirect ? Flow::Jump : Flow::IndirectJump;
  case ZYDIS_MNEMONIC_CALL:
    return IsDirect ? Flow::Call : Flow::IndirectCall;
  case ZYDIS_MNEMONIC_RET:
    return Flow::Return;
  case ZYDIS_MNEMONIC_UD0:
  case ZYDIS_MNEMONIC_UD1:
  case ZYDIS_MNEMONIC_UD2:
  case ZYDIS_MNEMONIC_HLT:
    return Flow::Stop;
  default:
    if (D.meta.category == ZYDIS_CATEGORY_RET)
      return std::nullopt;
    return IsDirect ? Flow::Branch : Flow::Next;
  }
}

/// A shift by nothing, or a string operation on nothing, leaves the flags.
bool alwaysSetsFlags(const Decoded &D) {
  switch (D.meta.category) {
  case ZYDIS_CATEGORY_SHIFT:
  case ZYDIS_CATEGORY_ROTATE: {
    const ZydisDecodedOperand &Count = D.Operands[D.operand_count_visible - 1];
    return Count.type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
           (Count.imm.value.u & (D.operand_width == 64 ? 63 : 31));
  }
  case ZYDIS_CATEGORY_STRINGOP:
  case ZYDIS_CATEGORY_SYSCALL:
  case ZYDIS_CATEGORY_INTERRUPT:
    return false;
  default:
    return true;
  }
}

/// xor %eax, %eax and the like.
bool ignoresOperands(const Decoded &D) {
  return (D.mnemonic == ZYDIS_MNEMONIC_XOR ||
          D.mnemonic == ZYDIS_MNEMONIC_SUB ||
          D.mnemonic == ZYDIS_MNEMONIC_SBB) &&
         D.operand_width >= 32 &&
         D.Operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
         D.Operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
         D.Operands[0].reg.value == D.Operands[1].reg.value;
}

void addRegister(const Decoded &D, const ZydisDecodedOperand &O,
                 Instruction &I) {
  RegisterSet Bit = setOf(registerOf(O.reg.value));
  if ((O.actions & ZYDIS_OPERAND_ACTION_MASK_READ) && !ignoresOperands(D))
    I.Reads |= Bit;
  if (O.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
    I.Changes |= Bit;
  // A bit scan of zero leaves its destination, and code relies on that. Without
  // BMI, tzcnt and lzcnt run as bit scans.
  bool IsScan =
      D.mnemonic == ZYDIS_MNEMONIC_BSF || D.mnemonic == ZYDIS_MNEMONIC_BSR ||
      D.mnemonic == ZYDIS_MNEMONIC_TZCNT || D.mnemonic == ZYDIS_MNEMONIC_LZCNT;
  if ((O.actions & ZYDIS_OPERAND_ACTION_WRITE) && O.size >= 32 && !IsScan)
    I.Kills |= Bit;
  I.CopiesStack |= Bit == setOf(Rsp) &&
                   O.actions == ZYDIS_OPERAND_ACTION_READ &&
                   O.visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT;
}

void addMemory(const Decoded &D, const ZydisDecodedOperand &O, Instruction &I) {
  Register Base = registerOf(O.mem.base), Index = registerOf(O.mem.index);
  bool IsLea = O.mem.type == ZYDIS_MEMOP_TYPE_AGEN;
  I.Reads |= setOf(Base) | setOf(Index);
  if (O.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN)
    return;
  if (Base == Rip) {
    I.RelativeField = D.raw.disp.offset;
    I.Target = I.end() + O.mem.disp.value;
    I.TargetUse = IsLea ? Use::Computes : Use::Accesses;
  } else if (Base == Rsp && !(I.Changes & setOf(Rsp) && IsLea)) {
    I.ReachesBelowStack |= O.mem.disp.value < 0;
    I.CopiesStack |= IsLea || O.mem.index != ZYDIS_REGISTER_NONE;
  } else if ((IsLea || Index != NoRegister) && D.raw.disp.size >= 32) {
    I.Target = O.mem.disp.value;
    I.TargetUse = Use::Mentions;
  }
}

/// False if it is relative to the low half of %rip.
bool addOperands(const Decoded &D, Instruction &I) {
  for (const ZydisDecodedOperand &O : ArrayRef(D.Operands, D.operand_count)) {
    if (O.type == ZYDIS_OPERAND_TYPE_REGISTER) {
      addRegister(D, O, I);
    } else if (O.type == ZYDIS_OPERAND_TYPE_MEMORY) {
      if (O.mem.base == ZYDIS_REGISTER_EIP)
        return false;
      addMemory(D, O, I);
    } else if (O.type == ZYDIS_OPERAND_TYPE_IMMEDIATE && O.imm.is_relative) {
      I.Target = I.end() + O.imm.value.s;
      I.TargetUse = Use::Goes;
    } else if (O.type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
               D.raw.imm[0].size >= 32) {
      // A store can hold two addresses. Only the immediate can be code's.
      I.Target = O.imm.value.u;
      I.TargetUse = Use::Mentions;
    }
  }
  return true;
}

} // namespace

std::optional<Instruction> decode(StringRef Bytes, Address At) {
  Decoded D;
  if (!D.read(Bytes) || !isPlausible(D, Bytes))
    return std::nullopt;
  std::optional<Flow> Kind = flowOf(D);
  if (!Kind)
    return std::nullopt;
  Instruction I{
      .At = At, .Size = D.length, .Cycles = cyclesOf(D), .Kind = *Kind};
  I.IsFiller =
      D.mnemonic == ZYDIS_MNEMONIC_NOP || D.mnemonic == ZYDIS_MNEMONIC_INT3;
  if (D.mnemonic == ZYDIS_MNEMONIC_NOP &&
      !(D.attributes & ZYDIS_ATTRIB_IS_RELATIVE))
    return I;
  bool IsIndirect =
      I.Kind == Flow::IndirectJump || I.Kind == Flow::IndirectCall;
  if (!addOperands(D, I) || (IsIndirect && D.address_width != 64))
    return std::nullopt;

  if (I.Kind == Flow::Branch)
    I.Condition =
        (D.opcode & 0xf0) == 0xe0 ? Instruction::CountBranch : D.opcode & 0xf;
  if (const ZydisAccessedFlags *Flags = D.cpu_flags) {
    I.Reads |= flagsIn(Flags->tested);
    if (alwaysSetsFlags(D))
      I.Kills |= flagsIn(Flags->modified | Flags->set_0 | Flags->set_1 |
                         Flags->undefined);
  }
  I.IsDisruptive = D.meta.category == ZYDIS_CATEGORY_SYSCALL ||
                   D.meta.category == ZYDIS_CATEGORY_INTERRUPT ||
                   D.mnemonic == ZYDIS_MNEMONIC_STD;
  // The kernel or a hypervisor reads registers that the instruction never
  // names.
  if (D.meta.category == ZYDIS_CATEGORY_SYSCALL ||
      D.meta.category == ZYDIS_CATEGORY_VTX ||
      D.mnemonic == ZYDIS_MNEMONIC_INT || D.mnemonic == ZYDIS_MNEMONIC_CPUID)
    I.Reads |= AllRegisters & ~setOf(R11);
  return I;
}

Operand targetOperand(StringRef Bytes, Address At) {
  constexpr uint8_t Fs = 0x64, Gs = 0x65;
  Decoded D;
  D.read(Bytes);
  const ZydisDecodedOperand &O = D.Operands[0];
  if (O.type == ZYDIS_OPERAND_TYPE_REGISTER)
    return Operand::of(registerOf(O.reg.value));
  Operand Result{registerOf(O.mem.base), O.mem.disp.value,
                 registerOf(O.mem.index), std::max<uint8_t>(O.mem.scale, 1)};
  if (Result.Base == Rip)
    Result.Offset += static_cast<int64_t>(At + D.length);
  Result.SegmentPrefix = O.mem.segment == ZYDIS_REGISTER_FS   ? Fs
                         : O.mem.segment == ZYDIS_REGISTER_GS ? Gs
                                                              : 0;
  return Result;
}

std::optional<Operand> wordReadBy(StringRef Bytes) {
  Decoded D;
  D.read(Bytes);
  for (const ZydisDecodedOperand &O :
       ArrayRef(D.Operands, D.operand_count_visible))
    if (O.type == ZYDIS_OPERAND_TYPE_MEMORY && O.size == 64 &&
        O.mem.type == ZYDIS_MEMOP_TYPE_MEM &&
        (O.actions & ZYDIS_OPERAND_ACTION_MASK_READ) &&
        O.mem.index == ZYDIS_REGISTER_NONE && setOf(registerOf(O.mem.base)))
      return Operand{registerOf(O.mem.base), O.mem.disp.value};
  return std::nullopt;
}

std::optional<Repetition> repetitionOf(StringRef Bytes) {
  // The lowest bit chooses between bytes and wider items.
  constexpr uint8_t Move = 0xa4, Store = 0xaa;
  const uint8_t Opcode = Bytes.back() & ~1;
  Decoded D;
  if ((Opcode != Move && Opcode != Store) || !D.read(Bytes) ||
      D.meta.category != ZYDIS_CATEGORY_STRINGOP ||
      !(D.attributes & ZYDIS_ATTRIB_HAS_REP) || D.address_width != 64)
    return std::nullopt;
  return Repetition{Opcode == Move,
                    static_cast<uint8_t>(D.Operands[0].size / 8)};
}

} // namespace footfall::rewrite
