// The rewriter's assembler, against Zydis's reading of what it wrote.

#include "rewrite/emit/Assembler.h"

#include <Zydis/Zydis.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

using namespace footfall::rewrite;

namespace {

constexpr Address Base = 0x400000;

struct Read : ZydisDecodedInstruction {
  ZydisDecodedOperand Operands[ZYDIS_MAX_OPERAND_COUNT];
  Address End;

  Read(llvm::StringRef Code, Address At) {
    ZydisDecoder Decoder;
    ZydisDecoderInit(&Decoder, ZYDIS_MACHINE_MODE_LONG_64,
                     ZYDIS_STACK_WIDTH_64);
    Code = Code.substr(At - Base);
    RC_ASSERT(ZYAN_SUCCESS(ZydisDecoderDecodeFull(
        &Decoder, Code.data(), Code.size(), this, Operands)));
    End = At + length;
  }

  Address target() const { return End + Operands[0].imm.value.s; }

  void check(unsigned Number, Operand Wanted) const {
    auto Ours = [](ZydisRegister R) {
      ZydisRegister Whole =
          ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, R);
      return R == ZYDIS_REGISTER_RIP    ? Rip
             : R == ZYDIS_REGISTER_NONE ? NoRegister
                                        : Register(Whole - ZYDIS_REGISTER_RAX);
    };
    const ZydisDecodedOperand &O = Operands[Number];
    RC_ASSERT((O.type == ZYDIS_OPERAND_TYPE_REGISTER) == Wanted.IsRegister);
    RC_ASSERT(Ours(Wanted.IsRegister ? O.reg.value : O.mem.base) ==
              Wanted.Base);
    if (Wanted.IsRegister)
      return;
    RC_ASSERT(Ours(O.mem.index) == Wanted.Index);
    RC_ASSERT(Wanted.Index == NoRegister || O.mem.scale == Wanted.Scale);
    RC_ASSERT(O.mem.disp.value + int64_t(Wanted.Base == Rip ? End : 0) ==
              Wanted.Offset);
    // An address that is only computed has no segment.
    if (mnemonic != ZYDIS_MNEMONIC_LEA)
      RC_ASSERT((O.mem.segment == ZYDIS_REGISTER_FS) ==
                (Wanted.SegmentPrefix != 0));
  }
};

template <typename T> T between(T Low, T High) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(Low, High + 1));
}

Register anyRegister() { return Register(between<int>(Rax, R15)); }

int32_t anyNumber() {
  return *rc::gen::element(0, 1, 127, 128, -128, -129, INT32_MAX, INT32_MIN);
}

Operand anyMemory() {
  auto From = Register(between<int>(Rax, NoRegister));
  if (From == Rip)
    return Operand::at(between<Address>(0, 2 * Base));
  Register Index = anyRegister();
  return {From, anyNumber(), Index == Rsp || between(0, 1) ? NoRegister : Index,
          uint8_t(1 << between(0, 3)), uint8_t(between(0, 1) * 0x64)};
}

Read written(llvm::function_ref<void(Assembler &)> Write) {
  Assembler Out;
  Write(Out);
  std::vector<Transfer> Transfers;
  std::string Code = Out.finish(Base, Transfers);
  Read Result(Code, Base);
  RC_ASSERT(Result.length == Code.size());
  return Result;
}

RC_GTEST_PROP(Assembler, FormsWithARegisterReadBack, ()) {
  Operand Place = anyMemory();
  Register R = anyRegister();
  const std::tuple<void (Assembler::*)(Operand, Register), ZydisMnemonic, int>
      Into[] = {{&Assembler::load, ZYDIS_MNEMONIC_MOV, 64},
                {&Assembler::lea, ZYDIS_MNEMONIC_LEA, 64},
                {&Assembler::loadSigned32, ZYDIS_MNEMONIC_MOVSXD, 64},
                {&Assembler::add, ZYDIS_MNEMONIC_ADD, 64},
                {&Assembler::subtract, ZYDIS_MNEMONIC_SUB, 64}};
  for (auto [Form, Name, Width] : Into) {
    Read I = written([&](Assembler &Out) { (Out.*Form)(Place, R); });
    RC_ASSERT(I.mnemonic == Name && I.operand_width == Width);
    I.check(0, Operand::of(R));
    I.check(1, Place);
  }

  if (between(0, 1))
    Place = Operand::of(anyRegister());
  for (auto [Form, Name] : {std::pair(&Assembler::store, ZYDIS_MNEMONIC_MOV),
                            {&Assembler::compare, ZYDIS_MNEMONIC_CMP}}) {
    Read I = written([&](Assembler &Out) { (Out.*Form)(R, Place); });
    RC_ASSERT(I.mnemonic == Name && I.operand_width == 64);
    I.check(0, Place);
    I.check(1, Operand::of(R));
  }
  Read Test = written([&](Assembler &Out) { Out.test(R); });
  RC_ASSERT(Test.mnemonic == ZYDIS_MNEMONIC_TEST);
  Test.check(0, Operand::of(R));
  Test.check(1, Operand::of(R));
}

RC_GTEST_PROP(Assembler, FormsWithOnePlaceReadBack, ()) {
  Operand Place = between(0, 3) ? anyMemory() : Operand::of(anyRegister());
  const std::pair<void (Assembler::*)(Operand), ZydisMnemonic> Plain[] = {
      {&Assembler::increment, ZYDIS_MNEMONIC_INC},
      {&Assembler::push, ZYDIS_MNEMONIC_PUSH},
      {&Assembler::pop, ZYDIS_MNEMONIC_POP},
      {&Assembler::call, ZYDIS_MNEMONIC_CALL},
      {&Assembler::jump, ZYDIS_MNEMONIC_JMP}};
  for (auto [Form, Name] : Plain) {
    Read I = written([&](Assembler &Out) { (Out.*Form)(Place); });
    RC_ASSERT(I.mnemonic == Name && I.operand_width == 64);
    I.check(0, Place);
  }

  int32_t Number = anyNumber();
  for (auto [Form, Name] :
       {std::pair(&Assembler::addNumber, ZYDIS_MNEMONIC_ADD),
        {&Assembler::compareNumber, ZYDIS_MNEMONIC_CMP},
        {&Assembler::storeNumber, ZYDIS_MNEMONIC_MOV}}) {
    Read I = written([&](Assembler &Out) { (Out.*Form)(Number, Place); });
    RC_ASSERT(I.mnemonic == Name && I.operand_width == 64);
    RC_ASSERT(I.Operands[1].imm.value.s == Number);
    I.check(0, Place);
  }
  Operand Byte = anyMemory();
  Read Test = written([&](Assembler &Out) { Out.testByte(5, Byte); });
  RC_ASSERT(Test.mnemonic == ZYDIS_MNEMONIC_TEST && Test.operand_width == 8);
  RC_ASSERT(Test.Operands[1].imm.value.s == 5);
  Test.check(0, Byte);
}

RC_GTEST_PROP(Assembler, ACopyStillReachesItsTarget, ()) {
  Address Target = between<Address>(0, 2 * Base);
  // cmpl $7, 0(%rip), where an immediate follows the displacement.
  Read I = written([&](Assembler &Out) {
    Out.copy({"\x83\x3d\0\0\0\0\x07", 7}, 2, Target);
  });
  I.check(0, Operand::at(Target));
  RC_ASSERT(I.Operands[1].imm.value.s == 7);
}

RC_GTEST_PROP(Assembler, EveryJumpLandsOnItsLabel, ()) {
  Assembler Out;
  std::vector<Assembler::Label> Labels(between(1, 30));
  for (Assembler::Label &L : Labels)
    L = Out.newLabel();
  std::vector<std::pair<Assembler::Label, uint8_t>> Jumps;
  for (Assembler::Label L : Labels) {
    Out.bind(L);
    auto [To, When] = Jumps.emplace_back(*rc::gen::elementOf(Labels),
                                         between<int>(0, Always));
    Out.jump(To, When);
    Out.raw(
        std::string(*rc::gen::element(0, 1, 9, 119, 121, 123, 127), '\x90'));
  }
  Address Outside = Base / 2;
  Assembler::Label Last = Out.here();
  Out.callOut(Outside);
  std::vector<Transfer> Transfers;
  std::string Code = Out.finish(Base, Transfers);

  for (auto [From, Jump] : llvm::zip_equal(Labels, Jumps)) {
    Read I(Code, Out.addressOf(From));
    RC_ASSERT(I.target() == Out.addressOf(Jump.first));
    RC_ASSERT(
        (I.mnemonic == ZYDIS_MNEMONIC_JMP ? int{Always} : I.opcode & 15) ==
        Jump.second);
    RC_ASSERT(From != Jump.first || I.length == 2);
  }
  Read Call(Code, Out.addressOf(Last));
  RC_ASSERT(Call.target() == Outside);
  RC_ASSERT(Transfers.size() == 1U && Transfers[0].Field + 4 == Call.End);
}

RC_GTEST_PROP(Assembler, ACountBranchReachesAnyDistance, ()) {
  Assembler Out;
  Assembler::Label To = Out.newLabel();
  Out.countBranch("\xe3\x01", To);
  Assembler::Label Next = Out.here();
  Out.raw(std::string(between(0, 300), '\x90'));
  Out.bind(To);
  std::vector<Transfer> Transfers;
  std::string Code = Out.finish(Base, Transfers);

  Read Branch(Code, Base);
  RC_ASSERT(Branch.mnemonic == ZYDIS_MNEMONIC_JRCXZ);
  RC_ASSERT(Read(Code, Branch.target()).target() == Out.addressOf(To));
  RC_ASSERT(Read(Code, Branch.End).target() == Out.addressOf(Next));
}

} // namespace
