// A probe uses some thirty simple forms, and a large program
// needs millions of them, so they are encoded here and not by a general
// assembler.
//
// Each jump starts long. Shortening one never lengthens another, so one pass is
// safe.

#include "rewrite/emit/Assembler.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

constexpr uint32_t FieldSize = 4, ShortSize = 2;
constexpr char NearJump = '\xe9', NearCall = '\xe8', ShortJump = '\xeb';

uint32_t nearSize(uint8_t When) { return FieldSize + (When == Always ? 1 : 2); }

} // namespace

Assembler::Label Assembler::newLabel() {
  Labels.push_back(0);
  return Labels.size() - 1;
}

Assembler::Label Assembler::here() {
  Label L = newLabel();
  bind(L);
  return L;
}

void Assembler::displacement(Fixup F) {
  F.Field = Bytes.size();
  Fixups.push_back(F);
  Bytes.append(FieldSize, '\0');
}

void Assembler::encode(bool IsWide, uint8_t Opcode, uint8_t Field, Operand O,
                       StringRef Immediate) {
  auto Byte = [&](unsigned Value) { Bytes += static_cast<char>(Value); };
  auto High = [](uint8_t R) { return R >= R8 && R <= R15; };
  auto Triple = [&](unsigned Top, unsigned Middle, unsigned Low) {
    Byte(Top << 6 | (Middle & 7) << 3 | (Low & 7));
  };
  if (O.SegmentPrefix)
    Byte(O.SegmentPrefix);
  if (unsigned Rex =
          IsWide << 3 | High(Field) << 2 | High(O.Index) << 1 | High(O.Base))
    Byte(0x40 | Rex);
  Byte(Opcode);

  // In the ModRM and SIB bytes, the numbers of %rsp and %rbp are escapes.
  if (O.IsRegister) {
    Triple(3, Field, O.Base);
  } else if (O.Base == Rip) {
    Triple(0, Field, Rbp);
    displacement({Fixup::Data, 0, static_cast<uint8_t>(Immediate.size()),
                  static_cast<Address>(O.Offset)});
  } else {
    bool HasBase = O.Base != NoRegister, HasIndex = O.Index != NoRegister;
    unsigned Size = !HasBase || !isInt<8>(O.Offset)   ? FieldSize
                    : O.Offset || (O.Base & 7) == Rbp ? 1
                                                      : 0;
    unsigned Mode = !HasBase ? 0 : Size == FieldSize ? 2 : Size;
    bool NeedsSib = !HasBase || HasIndex || (O.Base & 7) == Rsp;
    Triple(Mode, Field, NeedsSib ? Rsp : O.Base);
    if (NeedsSib)
      Triple(Log2_32(O.Scale), HasIndex ? O.Index : Rsp,
             HasBase ? O.Base : Rbp);
    raw(bytesOf(O.Offset).take_front(Size));
  }
  raw(Immediate);
}

void Assembler::arithmetic(uint8_t Operation, int32_t Value, Operand O) {
  bool IsSmall = isInt<8>(Value);
  encode(true, IsSmall ? 0x83 : 0x81, Operation, O,
         bytesOf(Value).take_front(IsSmall ? 1 : FieldSize));
}

void Assembler::storeNumber(int32_t Value, Operand To) {
  encode(true, 0xc7, 0, To, bytesOf(Value));
}

void Assembler::multiply32(uint32_t Factor, Register From, Register To) {
  encode(false, 0x69, To, Operand::of(From), bytesOf(Factor));
}

void Assembler::multiply(Register Factor, Register To) {
  // encode has no opcodes of two bytes.
  Bytes += {static_cast<char>(0x48 | (To >> 3) << 2 | Factor >> 3), '\x0f',
            '\xaf', static_cast<char>(0xc0 | (To & 7) << 3 | (Factor & 7))};
}

void Assembler::shiftRight(uint8_t By, Register R) {
  encode(true, 0xc1, 5, Operand::of(R), bytesOf(By));
}

void Assembler::shiftRight32(uint8_t By, Register R) {
  encode(false, 0xc1, 5, Operand::of(R), bytesOf(By));
}

void Assembler::testByte(uint8_t Mask, Operand Place) {
  encode(false, 0xf6, 0, Place, bytesOf(Mask));
}

void Assembler::ret(uint16_t Pop) {
  raw(Pop ? "\xc2" : "\xc3");
  if (Pop)
    raw(bytesOf(Pop));
}

void Assembler::jump(Label To, uint8_t When) {
  if (When == Always)
    Bytes += NearJump;
  else
    Bytes += {'\x0f', static_cast<char>(0x80 | When)};
  displacement({Fixup::Near, 0, 0, To, When});
}

void Assembler::countBranch(StringRef Original, Label To) {
  raw(Original.drop_back());
  Bytes += {ShortSize, ShortJump, 1 + FieldSize, NearJump};
  displacement({Fixup::Far, 0, 0, To});
}

void Assembler::call(Label To) {
  Bytes += NearCall;
  displacement({Fixup::Far, 0, 0, To});
}

void Assembler::lea(Label Of, Register To) {
  lea(Operand::at(Of), To);
  Fixups.back().Kind = Fixup::Far;
}

void Assembler::jumpOut(Address To, Transfer::Kind Way) {
  Bytes += NearJump;
  displacement({Fixup::Out, 0, 0, To, Always, Way});
}

void Assembler::callOut(Address To, Transfer::Kind Way) {
  Bytes += NearCall;
  displacement({Fixup::Out, 0, 0, To, Always, Way});
}

void Assembler::leaOut(Address Of, Register To) {
  lea(Operand::at(Of), To);
  Fixups.back().Kind = Fixup::Out;
}

void Assembler::testUnchanged(Address Code) {
  encode(false, 0x81, 7, Operand::at(Code));
  Fixups.back().Trailing = FieldSize;
  displacement({Fixup::Out, 0, 0, Code, Always, Transfer::OfBytes});
}

void Assembler::copy(StringRef Original, unsigned Field, Address Target) {
  StringRef Rest = Original.drop_front(Field + FieldSize);
  raw(Original.take_front(Field));
  displacement({Fixup::Data, 0, static_cast<uint8_t>(Rest.size()), Target});
  raw(Rest);
}

uint32_t Assembler::shrunk(uint32_t Position) const {
  auto After =
      partition_point(Savings, [&](auto S) { return S.first <= Position; });
  return Position - (After == Savings.begin() ? 0 : After[-1].second);
}

std::string Assembler::finish(Address At, std::vector<Transfer> &Transfers) {
  Base = At;
  auto IsShort = [&](const Fixup &F) {
    return F.Kind == Fixup::Near &&
           isInt<8>(int64_t{Labels[F.Target]} - (F.Field + FieldSize));
  };
  uint32_t Saved = 0;
  for (const Fixup &F : Fixups)
    if (IsShort(F))
      Savings.emplace_back(F.Field + FieldSize,
                           Saved += nearSize(F.When) - ShortSize);

  std::string Code;
  uint32_t Done = 0;
  for (const Fixup &F : Fixups) {
    uint32_t End = F.Field + FieldSize;
    Address Target = F.Kind >= Fixup::Far ? addressOf(F.Target) : F.Target;
    uint64_t Distance = Target - (Base + shrunk(End) + F.Trailing);
    if (IsShort(F)) {
      Code.append(Bytes, Done, End - nearSize(F.When) - Done);
      Code += F.When == Always ? ShortJump : static_cast<char>(0x70 | F.When);
      Code += static_cast<char>(Distance);
    } else {
      Code.append(Bytes, Done, F.Field - Done);
      if (F.Kind == Fixup::Out)
        Transfers.push_back({Base + Code.size(), F.Target, F.Way});
      Code += bytesOf(Distance).take_front(FieldSize);
    }
    Done = End;
  }
  return Code.append(Bytes, Done);
}

} // namespace footfall::rewrite
