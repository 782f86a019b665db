// Zydis writes the text.

#include "rewrite/decode/Spelling.h"
#include "rewrite/decode/Decoded.h"

using namespace llvm;

namespace footfall::rewrite {

static const ZydisFormatter &formatter() {
  static const ZydisFormatter Formatter = [] {
    ZydisFormatter New;
    ZydisFormatterInit(&New, ZYDIS_FORMATTER_STYLE_ATT);
    ZydisFormatterSetProperty(&New, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, false);
    for (ZydisFormatterProperty Padding :
         {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
          ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_FORMATTER_PROP_IMM_PADDING})
      ZydisFormatterSetProperty(&New, Padding, ZYDIS_PADDING_DISABLED);
    ZydisFormatterSetProperty(&New, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL,
                              true);
    return New;
  }();
  return Formatter;
}

Spelling spell(StringRef Bytes, Address At) {
  Decoded D;
  char Text[256];
  if (!D.read(Bytes) ||
      !ZYAN_SUCCESS(ZydisFormatterFormatInstruction(
          &formatter(), &D, D.Operands, D.operand_count_visible, Text,
          sizeof(Text), At, nullptr)))
    return {1, "(bad)"};
  StringRef Name = ZydisMnemonicGetString(D.mnemonic);
  Spelling Result{D.length, Text, 0,
                  Name.contains("div") || Name.contains("sqrt")};
  for (const ZydisDecodedOperand &O : ArrayRef(D.Operands, D.operand_count)) {
    bool IsMemory = O.type == ZYDIS_OPERAND_TYPE_MEMORY;
    if (IsMemory ? O.mem.base == ZYDIS_REGISTER_RIP
                 : O.type == ZYDIS_OPERAND_TYPE_IMMEDIATE && O.imm.is_relative)
      ZydisCalcAbsoluteAddress(&D, &O, At, &Result.Target);
    Result.MayStall |= IsMemory && O.mem.type != ZYDIS_MEMOP_TYPE_AGEN &&
                       O.mem.base != ZYDIS_REGISTER_RSP;
  }
  Result.MayStall &= D.meta.branch_type == ZYDIS_BRANCH_TYPE_NONE &&
                     D.mnemonic != ZYDIS_MNEMONIC_NOP;
  Result.IsConstant =
      D.mnemonic == ZYDIS_MNEMONIC_NOP ||
      (D.mnemonic == ZYDIS_MNEMONIC_MOV && D.operand_width >= 32 &&
       D.Operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
       D.Operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE);
  return Result;
}

} // namespace footfall::rewrite
