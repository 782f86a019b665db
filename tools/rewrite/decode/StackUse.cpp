// Zydis gives a push or a pop a hidden operand in memory, which is left out.

#include "rewrite/decode/StackUse.h"
#include "rewrite/decode/Decoded.h"

using namespace llvm;

namespace footfall::rewrite {

static bool writesStackPointer(const ZydisDecodedOperand &O) {
  return O.type == ZYDIS_OPERAND_TYPE_REGISTER &&
         registerOf(O.reg.value) == Rsp &&
         (O.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE);
}

static std::optional<int64_t> changeBy(const Decoded &D) {
  constexpr int64_t Word = 8;
  const ZydisDecodedOperand &From = D.Operands[1];
  if (none_of(ArrayRef(D.Operands, D.operand_count), writesStackPointer))
    return 0;
  if (D.operand_width != 64)
    return std::nullopt;
  if (D.mnemonic == ZYDIS_MNEMONIC_PUSH)
    return -Word;
  if (D.mnemonic == ZYDIS_MNEMONIC_POP && !writesStackPointer(D.Operands[0]))
    return Word;
  if (From.type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
      is_contained({ZYDIS_MNEMONIC_ADD, ZYDIS_MNEMONIC_SUB}, D.mnemonic))
    return From.imm.value.s * (D.mnemonic == ZYDIS_MNEMONIC_ADD ? 1 : -1);
  if (D.mnemonic == ZYDIS_MNEMONIC_LEA && From.mem.base == ZYDIS_REGISTER_RSP &&
      From.mem.index == ZYDIS_REGISTER_NONE)
    return From.mem.disp.value;
  return std::nullopt;
}

StackUse stackUseOf(StringRef Bytes) {
  Decoded D;
  D.read(Bytes);
  StackUse Result{.Change = changeBy(D),
                  .Pushes = D.mnemonic == ZYDIS_MNEMONIC_PUSH,
                  .Pops = D.mnemonic == ZYDIS_MNEMONIC_POP,
                  .Compares = D.mnemonic == ZYDIS_MNEMONIC_CMP ||
                              D.mnemonic == ZYDIS_MNEMONIC_TEST,
                  .MovesWord = D.mnemonic == ZYDIS_MNEMONIC_MOV &&
                               D.operand_width == 64};
  if (D.mnemonic == ZYDIS_MNEMONIC_AND && writesStackPointer(D.Operands[0]) &&
      D.Operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
    Result.AlignsTo = -D.Operands[1].imm.value.s;
  for (const ZydisDecodedOperand &O : ArrayRef(D.Operands, D.operand_count)) {
    if (O.type != ZYDIS_OPERAND_TYPE_MEMORY ||
        (O.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
         D.meta.category != ZYDIS_CATEGORY_STRINGOP))
      continue;
    Result.Place = {
        registerOf(O.mem.base), O.mem.disp.value,
        O.mem.type == ZYDIS_MEMOP_TYPE_VSIB ? Rip : registerOf(O.mem.index)};
    Result.Size = O.mem.type == ZYDIS_MEMOP_TYPE_AGEN ? 0 : O.size / 8;
    Result.Stores |= (O.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
  }
  return Result;
}

bool loadsStackPointer(StringRef Bytes) {
  Decoded D;
  D.read(Bytes);
  // Making room on the stack subtracts, and leaving a frame goes by %rbp.
  if (D.mnemonic == ZYDIS_MNEMONIC_SUB || D.mnemonic == ZYDIS_MNEMONIC_AND)
    return false;
  bool Writes = false, HasOtherSource = D.mnemonic == ZYDIS_MNEMONIC_POP;
  for (const ZydisDecodedOperand &O :
       ArrayRef(D.Operands, D.operand_count_visible)) {
    if (O.type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
      continue;
    bool IsRegister = O.type == ZYDIS_OPERAND_TYPE_REGISTER;
    Register R = registerOf(IsRegister ? O.reg.value : O.mem.base);
    Writes |= writesStackPointer(O);
    HasOtherSource |= (R != Rsp && R != Rbp) ||
                      (!IsRegister && O.mem.type == ZYDIS_MEMOP_TYPE_MEM);
  }
  return Writes && HasOtherSource;
}

} // namespace footfall::rewrite
