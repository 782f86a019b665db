// One instruction, as Zydis sees it.

#ifndef FOOTFALL_REWRITE_DECODE_DECODED_H
#define FOOTFALL_REWRITE_DECODE_DECODED_H

#include "rewrite/decode/Instruction.h"

#include <Zydis/Zydis.h>

namespace footfall::rewrite {

struct Decoded : ZydisDecodedInstruction {
  ZydisDecodedOperand Operands[ZYDIS_MAX_OPERAND_COUNT];

  bool read(llvm::StringRef Bytes) {
    static const ZydisDecoder Decoder = [] {
      ZydisDecoder New;
      ZydisDecoderInit(&New, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
      return New;
    }();
    ZydisDecoderContext Context;
    return ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(
               &Decoder, &Context, Bytes.data(), Bytes.size(), this)) &&
           ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&Decoder, &Context, this,
                                                   Operands, operand_count));
  }
};

inline Register registerOf(ZydisRegister R) {
  if (R == ZYDIS_REGISTER_RIP)
    return Rip;
  ZydisRegister Whole =
      ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, R);
  return Whole >= ZYDIS_REGISTER_RAX && Whole <= ZYDIS_REGISTER_R15
             ? static_cast<Register>(Whole - ZYDIS_REGISTER_RAX)
             : NoRegister;
}

} // namespace footfall::rewrite

#endif
