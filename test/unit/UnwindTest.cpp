// Unwind tables and exception tables, written for moved code and read again.

#include "rewrite/unwind/Handlers.h"
#include "rewrite/unwind/Rows.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

using namespace footfall::rewrite;
using llvm::fromHex;

namespace {

constexpr Address Begin = 0x1000;

/// The one that compilers write: the frame is %rsp + 8.
const Cie Usual{
    .CodeFactor = 1, .DataFactor = -8, .Program = "\x0c\x07\x08\x90\x01"};

std::vector<Row> rowsFrom(llvm::StringRef Program) {
  return rowsOf({&Usual, Begin, Begin + 1, 0, Program});
}

auto meaningOf(const Row &R, int32_t Shift = 0) {
  std::map<uint64_t, std::string> Rules;
  for (auto [Number, Rule] : R.Rules)
    Rules[Number] = Rule;
  bool IsPlain = R.Expression.empty();
  return std::tuple(IsPlain ? int{R.Base} : 0,
                    IsPlain ? R.Offset + (R.Base == Rsp ? Shift : 0) : 0,
                    R.Expression.str(), R.ArgumentsSize, Rules);
}

/// By address: a push, a frame pointer, pushed arguments, an early return, the
/// frame again, and an expression.
const std::string &framed() {
  static const std::string Program = fromHex("410e108602"
                                             "410d06"
                                             "412e10"
                                             "410a2e000c0708c6"
                                             "410b"
                                             "410f03767806");
  return Program;
}

TEST(Rows, FollowTheProgram) {
  std::vector<Row> Rows = rowsFrom(framed());
  ASSERT_FALSE(Rows.empty());
  EXPECT_EQ(meaningOf(rowAt(Rows, Begin)), meaningOf(Row::atEntry()));
  EXPECT_EQ(rowAt(Rows, Begin + 1).Offset, 16);
  EXPECT_EQ(rowAt(Rows, Begin + 1).Rules.size(), 2U);
  EXPECT_TRUE(rowAt(Rows, Begin + 2).isBasedOn(Rbp));
  EXPECT_EQ(rowAt(Rows, Begin + 3).ArgumentsSize, 16U);
  EXPECT_EQ(meaningOf(rowAt(Rows, Begin + 4)), meaningOf(Row::atEntry()));
  EXPECT_EQ(meaningOf(rowAt(Rows, Begin + 5)),
            meaningOf(rowAt(Rows, Begin + 2)));
  EXPECT_FALSE(rowAt(Rows, Begin + 99).isBasedOn(Rbp));
}

TEST(Rows, AreEmptyForAProgramThatMakesNoSense) {
  for (const char *Hex : {"0b", "0e", "0d20", "3f", "0f0576"})
    EXPECT_TRUE(rowsFrom(fromHex(Hex)).empty()) << Hex;
}

TEST(Rows, KnowTheOutermostFrame) {
  EXPECT_TRUE(rowsFrom("").back().hasCaller());
  EXPECT_FALSE(rowsFrom("\x07\x10").back().hasCaller());
}

RC_GTEST_PROP(Rows, ReadBackInAnyOrder, ()) {
  std::vector<Row> Old = rowsFrom(framed());
  RowWriter Out(Usual, Old.front(), Begin);
  std::vector<std::tuple<Address, const Row *, int32_t>> Written;
  Address At = Begin;
  for (int Left = *rc::gen::inRange(1, 40); Left--;) {
    const Row &Next = Old[*rc::gen::resize(
        rc::kNominalSize, rc::gen::inRange<size_t>(0, Old.size()))];
    int32_t Shift = *rc::gen::element(0, 0, 8, 160, -24);
    Out.add(At, Next, Shift);
    Written.emplace_back(At, &Next, Shift);
    At += *rc::gen::element(1, 63, 64, 255, 256, 65535, 65536);
  }
  std::string Program = Out.program();
  std::vector<Row> New = rowsFrom(Program);
  RC_ASSERT(!New.empty());
  for (auto [From, Holds, Shift] : Written)
    RC_ASSERT(meaningOf(rowAt(New, From)) == meaningOf(*Holds, Shift));
}

/// A CIE with a personality, and an FDE for 32 bytes at Begin with data at
/// 0x3000.
std::string frames(Address At) {
  constexpr uint8_t Relative = 0x1b;
  TableWriter Out;
  Out.append(fromHex("1c00000000000000017a504c5200017810079b"));
  Out.pointer(Relative, 0x4000);
  Out.append(fromHex("1b1b0c070890010000"
                     "1400000024000000"));
  Out.pointer(Relative, Begin);
  Out.append(fromHex("2000000004"));
  Out.pointer(Relative, 0x3000);
  Out.append(fromHex("410e10"));
  return Out.placedAt(At);
}

TEST(CallFrames, KeepTheirAddressesWhenTheyMove) {
  std::string Bytes = frames(0x2000);
  CallFrames Old = CallFrames::read(Bytes, 0x2000).value();
  ASSERT_EQ(Old.entries().size(), 1U);
  Fde Added{Old.entries()[0].Common, 0x800, 0x900, 0x9000, "\x42\x0e\x18"};
  CallFrames::Tables Tables = Old.write({Added}, 0x7000, 0x6000);
  EXPECT_TRUE(llvm::StringRef(Tables.Frames).starts_with(frames(0x7000)));

  CallFrames New = CallFrames::read(Tables.Frames, 0x7000).value();
  ASSERT_EQ(New.entries().size(), 2U);
  auto Fields = [](const Fde &F) {
    return std::tuple(F.Begin, F.End, F.Handlers, F.Program.str());
  };
  EXPECT_EQ(Fields(New.entries()[0]), Fields(Old.entries()[0]));
  EXPECT_EQ(Fields(New.entries()[1]), Fields(Added));

  // After the version: the section, a count, and sorted pairs of offsets.
  EXPECT_EQ(Tables.Index.size(), Old.indexSize(1));
  EXPECT_EQ(
      itemsIn<int32_t>(llvm::StringRef(Tables.Index).drop_front(4)),
      (std::vector{0xffc, 2, 0x800 - 0x6000, 0x1038, 0x1000 - 0x6000, 0x1020}));
}

TEST(CallFrames, AreRefusedWhenCut) {
  std::string Bytes = frames(0x2000);
  for (size_t Size : {5, 31, 40, 55})
    EXPECT_FALSE(CallFrames::read({Bytes.data(), Size}, 0x2000)) << Size;
}

/// Two ranges; a chain of a catch and a list of allowed types; two types.
std::string handlers(Address At) {
  TableWriter Out;
  Out.append(fromHex("ff9b160108"
                     "04052003"
                     "10050000"
                     "7f00017d"));
  Out.pointer(0x9b, 0x5008);
  Out.pointer(0x9b, 0x5000);
  Out.append(fromHex("0200"));
  return Out.placedAt(At);
}

TEST(Handlers, KeepTheirActionsAndTypesWhenTheyMove) {
  Handlers Old = Handlers::read(handlers(0x3000), 0x3000, Begin, true).value();
  ASSERT_EQ(Old.ranges().size(), 2U);
  EXPECT_EQ(Old.ranges()[0].Begin, Begin + 4);
  EXPECT_EQ(Old.ranges()[0].LandingPad, Begin + 0x20);
  EXPECT_EQ(Old.ranges()[1].LandingPad, 0U);
  EXPECT_EQ(Old.write(Begin, Old.ranges()).placedAt(0x8000), handlers(0x8000));

  std::string Moved =
      Old.write(0x9000, {{0x9200, 0x9400, 0x9900, 3}}).placedAt(0x8000);
  Handlers New = Handlers::read(Moved, 0x8000, 0x9000, true).value();
  ASSERT_EQ(New.ranges().size(), 1U);
  EXPECT_EQ(New.ranges()[0].End, 0x9400U);
  EXPECT_EQ(New.ranges()[0].LandingPad, 0x9900U);
  EXPECT_EQ(New.write(Begin, Old.ranges()).placedAt(0x3000), handlers(0x3000));
}

TEST(Handlers, AreRefusedWhenCut) {
  std::string Bytes = handlers(0x3000);
  for (size_t Size = 0; Size != Bytes.size(); ++Size)
    EXPECT_FALSE(Handlers::read({Bytes.data(), Size}, 0x3000, Begin, true))
        << Size;
}

} // namespace
