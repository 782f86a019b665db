// The formats are those of DWARF 5, section 6.4, and of the Linux Standard
// Base's "Exception Frames". A rule with an expression ends the walk. Compilers
// write those only for the PLT, for signal frames, and for some realigned
// stacks.

#include "addresses/UnwindTables.h"
#include "keeper/Subject.h"
#include "system/Buffer.h"

namespace footfall::rt {
namespace {

/// Past its end, it gives zeroes.
class Reader {
public:
  explicit Reader(Slice Bytes) : Rest(Bytes) {}

  bool atEnd() const { return Rest.empty(); }
  Slice take(uint64_t Size) {
    Slice Taken = Rest.take(Size);
    Rest = Rest.drop(Size);
    return Taken;
  }
  uint64_t fixed(uint64_t Size) {
    uint64_t Value = 0;
    Slice Bytes = take(smaller(Size, sizeof(Value)));
    __builtin_memcpy(&Value, Bytes.begin(), Bytes.size());
    return Value;
  }
  uint8_t byte() { return fixed(1); }
  int64_t number(bool IsSigned = false) {
    return static_cast<int64_t>(Rest.takeLeb128(IsSigned));
  }
  Slice text() {
    Slice Text = take(Rest.find({"", 1}));
    byte();
    return Text;
  }

private:
  Slice Rest;
};

/// Of a pointer with this DW_EH_PE encoding.
uint64_t sizeOf(uint8_t Encoding) {
  return (Encoding & 7) == 2 ? 2 : (Encoding & 7) == 3 ? 4 : 8;
}

/// An FDE or a CIE, after its length.
Reader readEntry(uint64_t Address, Buffer &Room) {
  constexpr uint32_t Largest = 1 << 20;
  uint32_t Size = smaller(subject::read<uint32_t>(Address), Largest);
  char *Bytes = Room.reserve(Size);
  if (Bytes)
    subject::read(Address + sizeof(Size), Bytes, Size);
  return Reader({Bytes, Bytes ? Size : 0});
}

class Interpreter {
public:
  /// Reads and runs a CIE.
  explicit Interpreter(Reader Common) {
    Common.take(sizeof(uint32_t) + 1);
    Slice Letters = Common.text();
    CodeFactor = Common.number();
    DataFactor = Common.number(/*IsSigned=*/true);
    Common.byte();
    HasExtras = Letters.startsWith("z");
    Reader Extras(Common.take(HasExtras ? Common.number() : 0));
    for (char Letter : Letters)
      if (Letter == 'R')
        PointerSize = sizeOf(Extras.byte());
      else if (Letter == 'P')
        Extras.take(sizeOf(Extras.byte()));
      else if (Letter == 'L')
        Extras.byte();
    run(Common, 0);
    Initial = Now;
  }

  /// \p Entry is an FDE, after the pointer to its CIE. False if its code does
  /// not reach \p Offset.
  bool advance(Reader Entry, uint64_t Offset) {
    Entry.take(PointerSize);
    if (Offset >= Entry.fixed(PointerSize))
      return false;
    Entry.take(HasExtras ? Entry.number() : 0);
    run(Entry, Offset);
    return true;
  }

  Step Now;

private:
  enum Code : uint8_t {
    Nop,
    SetLoc,
    Advance1,
    Advance2,
    Advance4,
    OffsetExtended,
    RestoreExtended,
    Undefined,
    SameValue,
    InRegister,
    RememberState,
    RestoreState,
    DefCfa,
    DefCfaRegister,
    DefCfaOffset,
    DefCfaExpression,
    Expression,
    OffsetExtendedSf,
    DefCfaSf,
    DefCfaOffsetSf,
    ValOffset,
    ValOffsetSf,
    ValExpression,
    ArgsSize = 0x2e,
    // These have an operand in their low bits.
    Advance = 0x40,
    Offset = 0x80,
    Restore = 0xc0,
  };
  static constexpr int64_t AsAtFirst = INT64_MIN;

  void run(Reader &In, uint64_t Wanted) {
    for (uint64_t At = 0; At <= Wanted && !In.atEnd();) {
      uint8_t Byte = In.byte(), Low = Byte & ~Restore;
      if (Byte >= Restore)
        setRule(Low, AsAtFirst);
      else if (Byte >= Offset)
        setRule(Low, In.number() * DataFactor);
      else if (Byte >= Advance)
        At += Low * CodeFactor;
      else if (Byte >= Advance1 && Byte <= Advance4)
        At += In.fixed(1U << (Byte - Advance1)) * CodeFactor;
      else if (!changeFrame(Byte, In) && !changeRule(Byte, In))
        return void(Now = {});
    }
  }

  bool changeFrame(uint8_t Byte, Reader &In) {
    if (Byte == DefCfa || Byte == DefCfaSf || Byte == DefCfaRegister)
      Now.Base = smaller<uint64_t>(In.number(), NumRegisters);
    switch (Byte) {
    case DefCfa:
    case DefCfaOffset:
      Now.Offset = static_cast<int32_t>(In.number());
      return true;
    case DefCfaSf:
    case DefCfaOffsetSf:
      Now.Offset = static_cast<int32_t>(In.number(true) * DataFactor);
      return true;
    case DefCfaExpression:
      In.take(In.number());
      Now.Base = NumRegisters;
      return true;
    case RememberState:
      Remembered[Depth++ % MostRemembered] = Now;
      return Depth <= MostRemembered;
    case RestoreState:
      Now = Remembered[--Depth % MostRemembered];
      return Depth < MostRemembered;
    case ArgsSize:
      In.number();
      return true;
    default:
      return Byte == Nop || Byte == DefCfaRegister;
    }
  }

  bool changeRule(uint8_t Byte, Reader &In) {
    uint64_t Register = In.number();
    int64_t Rule = Step::Unknown;
    if (Byte == OffsetExtended || Byte == OffsetExtendedSf)
      Rule = In.number(Byte == OffsetExtendedSf) * DataFactor;
    else if (Byte == RestoreExtended)
      Rule = AsAtFirst;
    else if (Byte == SameValue)
      Rule = Step::Unchanged;
    else if (Byte == InRegister || Byte == ValOffset || Byte == ValOffsetSf)
      In.number();
    else if (Byte == Expression || Byte == ValExpression)
      In.take(In.number());
    else if (Byte != Undefined)
      return false;
    setRule(Register, Rule);
    return true;
  }

  void setRule(uint64_t Register, int64_t Rule) {
    for (uint32_t I = 0; I != sizeof(Step::Followed); ++I)
      if (Step::Followed[I] == Register)
        Now.SavedAt[I] =
            Rule == AsAtFirst ? Initial.SavedAt[I] : static_cast<int32_t>(Rule);
  }

  static constexpr uint32_t MostRemembered = 8;
  Step Initial, Remembered[MostRemembered];
  uint32_t Depth = 0;
  uint64_t CodeFactor = 0, PointerSize = sizeof(uint64_t);
  int64_t DataFactor = 0;
  bool HasExtras = false;
};

} // namespace

Unwinding findUnwinding(const UnwindIndex &Index, uint64_t Address) {
  // Every linker writes the version and these three encodings.
  constexpr Slice Usual = "\x01\x1b\x03\x3b";
  constexpr uint64_t HeaderSize = 12;
  struct Row {
    int32_t Start, Entry;
  };
  if (!Index.Bytes.startsWith(Usual))
    return {};
  Slice Table = Index.Bytes.drop(HeaderSize);
  const auto *Rows = reinterpret_cast<const Row *>(Table.begin());
  uint64_t Low = 0, High = smaller(Table.size() / sizeof(Row),
                                   Reader(Index.Bytes.drop(8)).fixed(4));
  while (Low != High)
    if (uint64_t Middle = (Low + High) / 2;
        Index.Address + Rows[Middle].Start <= Address)
      Low = Middle + 1;
    else
      High = Middle;
  if (!Low)
    return {};

  static Buffer ForEntry, ForCommon;
  uint64_t Start = Index.Address + Rows[Low - 1].Start,
           At = Index.Address + Rows[Low - 1].Entry;
  Reader Entry = readEntry(At, ForEntry);
  Interpreter Rules(readEntry(
      At + sizeof(uint32_t) - Entry.fixed(sizeof(uint32_t)), ForCommon));
  return Rules.advance(Entry, Address - Start) ? Unwinding{Start, Rules.Now}
                                               : Unwinding();
}

} // namespace footfall::rt
