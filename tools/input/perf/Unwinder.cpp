// The rules and the expressions are those of DWARF 5, sections 6.4 and 2.5.
// Expressions are understood as far as toolchains use them there: for the PLT,
// for signal frames, and for a stack that is realigned.

#include "input/perf/Unwinder.h"

using namespace llvm;
using namespace llvm::dwarf;
using footfall::rewrite::registerNumbered;
using footfall::rewrite::Rip;
using footfall::rewrite::Rsp;
using footfall::rewrite::TableReader;

namespace footfall::input::perf {
namespace {

/// rowsOf accepts no other.
constexpr uint64_t DataFactor = -8;

class Walker {
public:
  Walker(const Snapshot &Thread, uint64_t Bottom)
      : Now(Thread.Registers), Stack(Thread.Stack), Bottom(Bottom) {}

  Word address() const { return Now[Rip]; }

  /// False if the caller's frame cannot be found.
  bool step(const rewrite::Row &R) {
    TableReader Expression(R.Expression.substr(1), 0);
    Word Frame = !R.Expression.empty() ? evaluate(Expression, {})
                 : R.Base < Rip        ? plus(Now[R.Base], R.Offset)
                                       : Word();
    if (!Frame)
      return false;
    auto Caller = Now;
    Caller[Rsp] = Frame;
    Caller[Rip].reset();
    for (auto [Number, Bytes] : R.Rules)
      if (rewrite::Register Which = registerNumbered(Number); Which <= Rip)
        Caller[Which] = apply(Bytes, *Frame, Caller[Which]);
    // Each frame is above the last, so the walk ends.
    bool IsAbove = Caller[Rsp] > Now[Rsp];
    Now = Caller;
    return IsAbove && Now[Rip] && *Frame - Bottom <= Stack.size();
  }

private:
  static Word plus(Word Base, uint64_t More) {
    return Base ? Word(*Base + More) : Word();
  }

  Word valueOf(uint64_t Number) const {
    rewrite::Register Which = registerNumbered(Number);
    return Which <= Rip ? Now[Which] : Word();
  }

  Word load(Word At) const {
    TableReader In(At ? Stack.substr(*At - Bottom) : "", 0);
    uint64_t Value = In.fixed(sizeof(Value));
    return In.failed() ? Word() : Value;
  }

  Word apply(StringRef Bytes, uint64_t Frame, Word Old) const {
    // An epilogue has popped it, and the table still says where it was.
    auto Saved = [&](Word At) { return At && At < Now[Rsp] ? Old : load(At); };
    TableReader In(Bytes, 0);
    uint8_t Code = In.byte();
    if (Code >= DW_CFA_offset)
      return Saved(Frame + In.number() * DataFactor);
    In.number();
    switch (Code) {
    case DW_CFA_same_value:
      return Old;
    case DW_CFA_register:
      return valueOf(In.number());
    case DW_CFA_offset_extended:
      return Saved(Frame + In.number() * DataFactor);
    case DW_CFA_offset_extended_sf:
      return Saved(Frame + In.signedNumber() * DataFactor);
    case DW_CFA_val_offset:
      return Frame + In.number() * DataFactor;
    case DW_CFA_val_offset_sf:
      return Frame + In.signedNumber() * DataFactor;
    case DW_CFA_expression:
      return Saved(evaluate(In, Frame));
    case DW_CFA_val_expression:
      return evaluate(In, Frame);
    default:
      return {};
    }
  }

  static Word combine(uint8_t Code, uint64_t Left, uint64_t Right) {
    switch (Code) {
    case DW_OP_plus:
      return Left + Right;
    case DW_OP_minus:
      return Left - Right;
    case DW_OP_mul:
      return Left * Right;
    case DW_OP_and:
      return Left & Right;
    case DW_OP_shl:
      return Right < 64 ? Left << Right : 0;
    case DW_OP_ge:
      return static_cast<int64_t>(Left) >= static_cast<int64_t>(Right);
    default:
      return {};
    }
  }

  /// \p From is at its length.
  Word evaluate(TableReader &From, Word First) const {
    StringRef Bytes = From.bytes(From.number());
    TableReader In(Bytes, 0);
    SmallVector<Word> Values{First};
    auto Pop = [&] { return Values.empty() ? Word() : Values.pop_back_val(); };
    while (In.offset() != Bytes.size()) {
      uint8_t Code = In.byte();
      Word Next;
      if (Code >= DW_OP_lit0 && Code <= DW_OP_lit31)
        Next = Code - DW_OP_lit0;
      else if (Code >= DW_OP_breg0 && Code <= DW_OP_breg31)
        Next = plus(valueOf(Code - DW_OP_breg0), In.signedNumber());
      else if (Code == DW_OP_plus_uconst)
        Next = plus(Pop(), In.number());
      else if (Code == DW_OP_deref)
        Next = load(Pop());
      else if (Word Right = Pop(), Left = Pop(); Left && Right)
        Next = combine(Code, *Left, *Right);
      if (!Next || In.failed())
        return {};
      Values.push_back(Next);
    }
    return Pop();
  }

  decltype(Snapshot::Registers) Now;
  StringRef Stack;
  uint64_t Bottom;
};

} // namespace

bool unwind(const Snapshot &Thread, function_ref<Rule(uint64_t)> Visit) {
  Walker Walk(Thread, Thread.Registers[Rsp].value_or(0));
  // A call may be its function's last instruction.
  for (uint64_t Back = 0; Word At = Walk.address();) {
    Rule R = Visit(*At - Back);
    if (R.Holds && !R.Holds->hasCaller())
      return true;
    if (!R.Holds || !Walk.step(*R.Holds))
      break;
    Back = !R.IsSignalFrame;
  }
  return false;
}

} // namespace footfall::input::perf
