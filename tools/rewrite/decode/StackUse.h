// What an instruction, which decode has accepted, does with the stack.

#ifndef FOOTFALL_REWRITE_DECODE_STACKUSE_H
#define FOOTFALL_REWRITE_DECODE_STACKUSE_H

#include "rewrite/decode/Instruction.h"

namespace footfall::rewrite {

struct StackUse {
  /// What it adds to the stack pointer, if that is a constant.
  std::optional<int64_t> Change;
  /// What it rounds the stack pointer down to, or zero.
  int64_t AlignsTo = 0;
  bool Pushes = false, Pops = false, Compares = false;
  /// It copies a whole word, between registers or to or from memory.
  bool MovesWord = false;
  /// Its operand in memory, on the stack or not. Rip stands for an index that
  /// is a vector.
  std::optional<Operand> Place;
  /// The bytes there that it reads or writes. Zero if it takes the address.
  uint16_t Size = 0;
  bool Stores = false;
};
StackUse stackUseOf(llvm::StringRef Bytes);

/// Whether the stack pointer gets a value that may be on another stack.
bool loadsStackPointer(llvm::StringRef Bytes);

} // namespace footfall::rewrite

#endif
