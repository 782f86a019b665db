// Encodes the few instructions that probes are made of, and lays out jumps.

#ifndef FOOTFALL_REWRITE_EMIT_ASSEMBLER_H
#define FOOTFALL_REWRITE_EMIT_ASSEMBLER_H

#include "rewrite/decode/Instruction.h"

namespace footfall::rewrite {

enum Condition : uint8_t {
  AboveOrEqual = 3,
  Equal = 4,
  NotEqual = 5,
  BelowOrEqual = 6,
  Above = 7,
  Always = 16
};

/// A reference to an old address, which is settled once all the code is known.
struct Transfer {
  enum Kind : uint8_t {
    /// The distance to it, or to its new place if it gets one.
    ToEntry,
    ToShortcut,
    /// The bytes that are there once it has been patched.
    OfBytes,
  };
  /// Of its 32 bits, which end the instruction.
  Address Field;
  Address Target;
  Kind Is;
};

/// Operands are in AT&T order, and are 64 bits wide unless the name says not.
class Assembler {
public:
  using Label = uint32_t;
  Label newLabel();
  void bind(Label L) { Labels[L] = Bytes.size(); }
  Label here();

  void load(Operand From, Register To) { wide(0x8b, To, From); }
  void store(Register From, Operand To) { wide(0x89, From, To); }
  void addTo(Register From, Operand To) { wide(0x01, From, To); }
  void add32(Register From, Operand To) { encode(false, 0x01, From, To); }
  void subtract32(Register From, Operand To) { encode(false, 0x29, From, To); }
  void lea(Operand From, Register To) { wide(0x8d, To, From); }
  void loadSigned32(Operand From, Register To) { wide(0x63, To, From); }
  void add(Operand From, Register To) { wide(0x03, To, From); }
  void subtract(Operand From, Register To) { wide(0x2b, To, From); }
  void compare(Register Right, Operand Left) { wide(0x39, Right, Left); }
  void test(Register R) { wide(0x85, R, Operand::of(R)); }
  void increment(Operand Place) { wide(0xff, 0, Place); }
  void push(Operand From) { encode(false, 0xff, 6, From); }
  void pop(Operand To) { encode(false, 0x8f, 0, To); }
  void pushFlags() { raw("\x9c"); }
  void popFlags() { raw("\x9d"); }
  void call(Operand Pointer) { encode(false, 0xff, 2, Pointer); }
  void jump(Operand Pointer) { encode(false, 0xff, 4, Pointer); }

  void addNumber(int32_t Value, Operand To) { arithmetic(0, Value, To); }
  void andNumber(int32_t Value, Operand To) { arithmetic(4, Value, To); }
  void multiply(Register Factor, Register To);
  void compareNumber(int32_t Right, Operand Left) {
    arithmetic(7, Right, Left);
  }
  void multiply32(uint32_t Factor, Register From, Register To);
  void shiftRight(uint8_t By, Register R);
  void shiftRight32(uint8_t By, Register R);
  void storeNumber(int32_t Value, Operand To);
  void testByte(uint8_t Mask, Operand Place);
  void ret(uint16_t Pop = 0);

  /// \p When is a Condition, or any other condition code.
  void jump(Label To, uint8_t When = Always);
  /// For loop and jrcxz, which reach only a short way.
  void countBranch(llvm::StringRef Original, Label To);
  void call(Label To);
  void lea(Label Of, Register To);
  void jumpOut(Address To, Transfer::Kind Way = Transfer::ToEntry);
  void callOut(Address To, Transfer::Kind Way = Transfer::ToEntry);
  void leaOut(Address Of, Register To);
  /// Clears the zero flag if four bytes of the old code are not as the new file
  /// has them.
  void testUnchanged(Address Code);

  void raw(llvm::StringRef More) { Bytes += More; }
  /// An instruction whose displacement at \p Field has to reach \p Target.
  void copy(llvm::StringRef Original, unsigned Field, Address Target);

  /// The code as it runs at \p Base. Nothing can be added afterwards.
  std::string finish(Address Base, std::vector<Transfer> &Transfers);
  /// After finish.
  Address addressOf(Label L) const { return addressAt(Labels[L]); }

protected:
  uint32_t position() const { return Bytes.size(); }
  Address addressAt(uint32_t Position) const { return Base + shrunk(Position); }

private:
  struct Fixup {
    enum : uint8_t { Data, Out, Far, Near } Kind;
    /// Of the displacement, and how many bytes of the instruction follow it.
    uint32_t Field;
    uint8_t Trailing;
    /// An address, or a label.
    uint64_t Target;
    /// For a Near one, which may yet become short.
    uint8_t When = Always;
    /// For an Out one.
    Transfer::Kind Way = Transfer::ToEntry;
  };

  void encode(bool IsWide, uint8_t Opcode, uint8_t Field, Operand O,
              llvm::StringRef Immediate = {});
  void wide(uint8_t Opcode, uint8_t Field, Operand O) {
    encode(true, Opcode, Field, O);
  }
  void arithmetic(uint8_t Operation, int32_t Value, Operand O);
  void displacement(Fixup F);
  uint32_t shrunk(uint32_t Position) const;

  std::string Bytes;
  std::vector<uint32_t> Labels;
  std::vector<Fixup> Fixups;
  Address Base = 0;
  /// The end of each jump that became short, and the bytes saved up to there.
  std::vector<std::pair<uint32_t, uint32_t>> Savings;
};

} // namespace footfall::rewrite

#endif
