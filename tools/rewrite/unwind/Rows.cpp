// The instructions are those of DWARF 5, section 6.4.2. A probe's slow path
// lies far from the code that it belongs to, so programs are not edited but
// run, and written again as the differences between rows.
//
// A register's rule is kept as its bytes. A new FDE uses the old CIE, so they
// still mean the same.

#include "rewrite/unwind/Rows.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace footfall::rewrite {
namespace {

/// In the order of their DWARF numbers.
constexpr Register Numbered[] = {Rax, Rdx, Rcx, Rbx, Rsi, Rdi, Rbp, Rsp,
                                 R8,  R9,  R10, R11, R12, R13, R14, R15};
constexpr uint64_t ReturnAddress = 16, MostRegisters = 128;
constexpr uint8_t PrimaryBits = 0xc0;
constexpr char MostWords = 32;

StringRef ruleFor(const Row &R, uint64_t Number) {
  for (auto [Each, Rule] : R.Rules)
    if (Each == Number)
      return Rule;
  return {};
}

class Interpreter {
public:
  explicit Interpreter(const Fde &F) : F(F) { Now.At = F.Begin; }

  std::vector<Row> run() {
    if (F.Common->CodeFactor != 1 || F.Common->DataFactor != -8 ||
        !execute(F.Common->Program) || !Rows.empty())
      return {};
    Rows.push_back(Now);
    if (!execute(F.Program))
      return {};
    Rows.push_back(Now);
    return std::move(Rows);
  }

private:
  bool execute(StringRef Program) {
    TableReader In(Program, 0);
    while (!In.failed() && In.offset() != Program.size())
      step(In, Program.substr(In.offset()));
    return !In.failed();
  }

  void advance(uint64_t By) {
    Rows.push_back(Now);
    Now.At += By;
  }

  void setRule(uint64_t Number, StringRef Rule) {
    erase_if(Now.Rules, [&](auto Old) { return Old.first == Number; });
    if (!Rule.empty())
      Now.Rules.emplace_back(Number, Rule);
  }

  void restore(uint64_t Number) {
    setRule(Number, Rows.empty() ? "" : ruleFor(Rows.front(), Number));
  }

  void setBase(TableReader &In) {
    uint64_t Number = In.number();
    if (Number >= std::size(Numbered))
      return In.fail();
    Now.Base = Numbered[Number];
    Now.Expression = {};
  }

  /// \p Rest starts at the instruction.
  void step(TableReader &In, StringRef Rest) {
    uint64_t Start = In.offset();
    auto Whole = [&] { return Rest.take_front(In.offset() - Start); };
    auto Rule = [&](uint64_t Number, auto SkipOperands) {
      SkipOperands();
      Number < MostRegisters ? setRule(Number, Whole()) : In.fail();
    };
    uint8_t Code = In.byte(), Low = Code & ~PrimaryBits;
    switch ((Code & PrimaryBits) ? Code & PrimaryBits : Code) {
    case DW_CFA_nop:
      return;
    case DW_CFA_advance_loc:
      return advance(Low);
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
      return advance(In.fixed(1 << (Code - DW_CFA_advance_loc1)));
    case DW_CFA_offset:
      return Rule(Low, [&] { In.number(); });
    case DW_CFA_undefined:
    case DW_CFA_same_value:
      return Rule(In.number(), [] {});
    case DW_CFA_offset_extended:
    case DW_CFA_register:
    case DW_CFA_val_offset:
      return Rule(In.number(), [&] { In.number(); });
    case DW_CFA_offset_extended_sf:
    case DW_CFA_val_offset_sf:
      return Rule(In.number(), [&] { In.signedNumber(); });
    case DW_CFA_expression:
    case DW_CFA_val_expression:
      return Rule(In.number(), [&] { In.bytes(In.number()); });
    case DW_CFA_restore:
      return restore(Low);
    case DW_CFA_restore_extended:
      return restore(In.number());
    case DW_CFA_remember_state:
      return Remembered.push_back(Now);
    case DW_CFA_restore_state:
      if (Remembered.empty())
        return In.fail();
      Remembered.back().At = Now.At;
      Remembered.back().ArgumentsSize = Now.ArgumentsSize;
      Now = Remembered.pop_back_val();
      return;
    case DW_CFA_def_cfa:
      setBase(In);
      [[fallthrough]];
    case DW_CFA_def_cfa_offset:
      Now.Offset = static_cast<int32_t>(In.number());
      return;
    case DW_CFA_def_cfa_sf:
      setBase(In);
      [[fallthrough]];
    case DW_CFA_def_cfa_offset_sf:
      Now.Offset =
          static_cast<int32_t>(In.signedNumber()) * F.Common->DataFactor;
      return;
    case DW_CFA_def_cfa_register:
      return setBase(In);
    case DW_CFA_def_cfa_expression:
      In.bytes(In.number());
      Now.Expression = Whole();
      return;
    case DW_CFA_GNU_args_size:
      Now.ArgumentsSize = In.number();
      return;
    default:
      return In.fail();
    }
  }

  const Fde &F;
  Row Now;
  SmallVector<Row, 2> Remembered;
  std::vector<Row> Rows;
};

} // namespace

Row Row::atEntry() {
  // The return address is one word below the frame address.
  static constexpr char Rule[] = {
      static_cast<char>(DW_CFA_offset | ReturnAddress), 1};
  return {.Base = Rsp,
          .Offset = 8,
          .Rules = {{ReturnAddress, {Rule, sizeof(Rule)}}}};
}

bool Row::canHaveGap() const {
  return (isBasedOn(Rsp) || isBasedOn(Rbp)) && Offset >= 8 &&
         all_of(make_second_range(Rules), [](StringRef Rule) {
           return (Rule[0] & PrimaryBits) == DW_CFA_offset &&
                  Rule.size() == 2 && Rule[1] < MostWords / 2;
         });
}

Row Row::withGap(int32_t Size) const {
  static constexpr auto Spellings = [] {
    std::array<std::array<std::array<char, 2>, MostWords>, 64> All{};
    for (uint8_t Number = 0; Number != All.size(); ++Number)
      for (char Words = 0; Words != MostWords; ++Words)
        All[Number][Words] = {static_cast<char>(DW_CFA_offset | Number), Words};
    return All;
  }();
  Row Wider = *this;
  Wider.Offset += Wider.Gap = Size;
  for (auto &[Number, Rule] : Wider.Rules)
    if (Number != ReturnAddress)
      Rule = {Spellings[Number][Rule[1] + Size / 8].data(), 2};
  return Wider;
}

bool Row::hasCaller() const {
  StringRef Rule = ruleFor(*this, ReturnAddress);
  return !Rule.empty() && Rule[0] != DW_CFA_undefined;
}

Register registerNumbered(uint64_t Number) {
  return Number < std::size(Numbered) ? Numbered[Number]
         : Number == ReturnAddress    ? Rip
                                      : NoRegister;
}

std::vector<Row> rowsOf(const Fde &F) { return Interpreter(F).run(); }

const Row &rowAt(ArrayRef<Row> Rows, Address At) {
  return partition_point(Rows.drop_front(),
                         [&](const Row &R) { return R.At <= At; })[-1];
}

void RowWriter::advance(Address To) {
  uint64_t By = To - std::exchange(At, To);
  if (By >= 64) {
    unsigned Scale = isUInt<8>(By) ? 0 : isUInt<16>(By) ? 1 : 2;
    Out.byte(DW_CFA_advance_loc1 + Scale);
    Out.append(bytesOf(By).take_front(1 << Scale));
  } else if (By) {
    Out.byte(DW_CFA_advance_loc | By);
  }
}

void RowWriter::defineFrame(const Row &Next, int64_t Offset) {
  if (!Next.Expression.empty()) {
    if (Next.Expression != Last->Expression)
      Out.append(Next.Expression);
    return;
  }
  if (!Last->isBasedOn(Next.Base)) {
    Out.byte(Offset < 0 ? DW_CFA_def_cfa_sf : DW_CFA_def_cfa);
    Out.number(find(Numbered, Next.Base) - Numbered);
  } else if (Offset != LastOffset) {
    Out.byte(Offset < 0 ? DW_CFA_def_cfa_offset_sf : DW_CFA_def_cfa_offset);
  } else {
    return;
  }
  Offset < 0 ? Out.signedNumber(Offset / Common.DataFactor)
             : Out.number(Offset);
}

void RowWriter::add(Address From, const Row &Next, int32_t Shift) {
  int64_t Offset = Next.Offset + (Next.isBasedOn(Rsp) ? Shift : 0);
  if (&Next == Last && Offset == LastOffset)
    return;
  advance(From);
  defineFrame(Next, Offset);
  if (Next.ArgumentsSize != Last->ArgumentsSize) {
    Out.byte(DW_CFA_GNU_args_size);
    Out.number(Next.ArgumentsSize);
  }
  // Every row has the CIE's rules, so a rule that goes is none of those.
  for (auto [Number, Rule] : Last->Rules)
    if (ruleFor(Next, Number).empty()) {
      Out.byte(DW_CFA_restore_extended);
      Out.number(Number);
    }
  for (auto [Number, Rule] : Next.Rules)
    if (Rule != ruleFor(*Last, Number))
      Out.append(Rule);
  Last = &Next;
  LastOffset = Offset;
}

} // namespace footfall::rewrite
