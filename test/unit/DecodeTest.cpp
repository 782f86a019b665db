// What the rewriter believes of single instructions.

#include "rewrite/decode/Instruction.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

using namespace footfall::rewrite;

namespace {

constexpr Address Here = 0x1000;

std::optional<Instruction> tryToDecode(llvm::StringRef Hex) {
  return decode(llvm::fromHex(Hex), Here);
}
Instruction decoded(llvm::StringRef Hex) { return tryToDecode(Hex).value(); }

TEST(Decode, OnlyAWholeWriteKillsARegister) {
  EXPECT_EQ(decoded("4189fb").Kills, setOf(R11)); // mov %edi, %r11d
  EXPECT_EQ(decoded("4189fb").Reads, setOf(Rdi));
  for (const char *Hex : {
           "4188fb",     // mov %dil, %r11b
           "664189fb",   // mov %di, %r11w
           "4c0f44df",   // cmove %rdi, %r11
           "4c0fbcdf",   // bsf %rdi, %r11
           "f34c0fbcdf", // tzcnt %rdi, %r11
       }) {
    EXPECT_FALSE(decoded(Hex).Kills & AllRegisters) << Hex;
    EXPECT_EQ(decoded(Hex).Changes, setOf(R11)) << Hex;
  }
}

TEST(Decode, ClearingARegisterDoesNotReadIt) {
  EXPECT_EQ(decoded("31c0").Reads, 0U);         // xor %eax, %eax
  EXPECT_EQ(decoded("30c0").Reads, setOf(Rax)); // xor %al, %al
  EXPECT_EQ(decoded("19c0").Reads, CarryFlag);  // sbb %eax, %eax
}

TEST(Decode, FollowsEachFlag) {
  EXPECT_EQ(decoded("39f7").Kills, AllFlags);                         // cmp
  EXPECT_EQ(decoded("ffc0").Kills & AllFlags, AllFlags & ~CarryFlag); // inc
  EXPECT_EQ(decoded("d3e0").Kills & AllFlags, 0U);   // shl %cl, %eax
  EXPECT_EQ(decoded("c1e020").Kills & AllFlags, 0U); // shl $32, %eax
  EXPECT_EQ(decoded("f3a6").Kills & AllFlags, 0U);   // repe cmpsb
  EXPECT_EQ(decoded("7e00").Reads, ZeroFlag | SignFlag | OverflowFlag); // jle
}

TEST(Decode, ASystemCallReadsItsArguments) {
  RegisterSet Arguments =
      setOf(Rax) | setOf(Rdi) | setOf(Rsi) | setOf(Rdx) | setOf(R10);
  EXPECT_EQ(decoded("0f05").Reads & Arguments, Arguments);
}

TEST(Decode, FindsWhereControlGoes) {
  const std::pair<const char *, Flow> Cases[] = {
      {"eb10", Flow::Jump},         {"7410", Flow::Branch},
      {"e810000000", Flow::Call},   {"3effe0", Flow::IndirectJump},
      {"ff10", Flow::IndirectCall}, {"f3c3", Flow::Return},
      {"0f0b", Flow::Stop},         {"90", Flow::Next}};
  for (auto [Hex, Kind] : Cases)
    EXPECT_EQ(decoded(Hex).Kind, Kind) << Hex;
  EXPECT_EQ(decoded("ebfe").Target, Here);
  EXPECT_EQ(decoded("e310").Condition, Instruction::CountBranch);
}

TEST(Decode, TellsHowAnAddressIsUsed) {
  Instruction Lea = decoded("488d0510000000"); // lea 16(%rip), %rax
  EXPECT_EQ(Lea.TargetUse, Use::Computes);
  EXPECT_EQ(Lea.Target, Here + 7 + 16);
  EXPECT_EQ(Lea.RelativeField, 3);
  EXPECT_EQ(decoded("488b0510000000").TargetUse, Use::Accesses);

  Instruction Store = decoded("48c7051000000000204000"); // movq $f, 16(%rip)
  EXPECT_EQ(Store.TargetUse, Use::Mentions);
  EXPECT_EQ(Store.Target, 0x402000U);
  EXPECT_EQ(Store.RelativeField, 3);
  // movslq table(,%rdi,4), %rax
  EXPECT_EQ(decoded("486304bd00204000").Target, 0x402000U);
}

TEST(Decode, SeesTheRedZone) {
  EXPECT_TRUE(decoded("897c24fc").ReachesBelowStack); // mov %edi, -4(%rsp)
  EXPECT_FALSE(decoded("897c2404").ReachesBelowStack);
  EXPECT_FALSE(decoded("488d6424f8").ReachesBelowStack); // lea -8(%rsp), %rsp
  EXPECT_TRUE(decoded("4889e5").CopiesStack);            // mov %rsp, %rbp
  EXPECT_FALSE(decoded("55").CopiesStack);               // push %rbp
}

TEST(Decode, RejectsWhatNoProgramWouldRun) {
  for (const char *Hex : {"", "06", "0000", "48", "cb", "48cf", "0f30",
                          "c7f800000000", "678b0500000000"})
    EXPECT_FALSE(tryToDecode(Hex)) << Hex;
}

TEST(Decode, CostsFollowTheModel) {
  const std::pair<const char *, int> Cases[] = {
      {"0f1f00", 0}, {"01f7", 1},    {"c3", 2},        {"0faff7", 3},
      {"f7f7", 20},  {"f0ff07", 20}, {"8707", 20},     {"87f7", 1},
      {"f3a4", 30},  {"f3c3", 2},    {"c5fb5ec1", 10}, {"0f05", 100}};
  for (auto [Hex, Cycles] : Cases)
    EXPECT_EQ(decoded(Hex).Cycles, Cycles) << Hex;
}

RC_GTEST_PROP(Decode, AnyBytesGiveNothingOrAConsistentAnswer, ()) {
  auto Bytes = *rc::gen::container<std::string>(
      *rc::gen::inRange<size_t>(0, 16),
      rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<char>()));
  if (std::optional<Instruction> I = decode(Bytes, Here)) {
    RC_ASSERT(I->Size <= Bytes.size());
    RC_ASSERT(!(I->Kills & AllRegisters & ~I->Changes));
    RC_ASSERT(!I->RelativeField || I->RelativeField + 4 <= I->Size);
  }
}

} // namespace
