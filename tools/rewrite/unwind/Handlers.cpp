// The data is a header, a table of ranges, chains of actions, a table of types
// that is indexed backwards from its end, and lists of allowed types. Only the
// ranges mention code. The rest is copied, and its size is stated nowhere, so
// every chain is followed to find how far it reaches.

#include "rewrite/unwind/Handlers.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace footfall::rewrite {
namespace {

struct Extent {
  uint64_t End, NumTypes = 0;
};

Extent followActions(TableReader &In, ArrayRef<GuardedRange> Ranges,
                     uint64_t ActionsStart, uint64_t TypesEnd, uint64_t Limit) {
  Extent Found{std::max(ActionsStart, TypesEnd)};
  DenseSet<uint64_t> Seen;
  for (const GuardedRange &Range : Ranges) {
    uint64_t At = ActionsStart + Range.Action - 1;
    for (bool More = Range.Action; More && !In.failed();) {
      if (At < ActionsStart || At >= Limit) {
        In.fail();
        break;
      }
      if (!Seen.insert(At).second)
        break;
      In.seek(At);
      int64_t Filter = In.signedNumber();
      At = In.offset();
      int64_t Step = In.signedNumber();
      At += Step;
      More = Step;
      Found.End = std::max(Found.End, In.offset());
      if (Filter >= 0) {
        Found.NumTypes = std::max<uint64_t>(Found.NumTypes, Filter);
        continue;
      }
      In.seek(std::min(TypesEnd + ~Filter, Limit));
      while (uint64_t Type = In.number())
        Found.NumTypes = std::max(Found.NumTypes, Type);
      Found.End = std::max(Found.End, In.offset());
    }
  }
  return Found;
}

} // namespace

std::optional<Handlers> Handlers::read(StringRef Bytes, Address At,
                                       Address FunctionBegin,
                                       bool IsPositionIndependent) {
  Handlers Result;
  TableReader In(Bytes, At);
  uint8_t PadEncoding = In.byte();
  Address PadBase =
      PadEncoding == DW_EH_PE_omit ? FunctionBegin : In.pointer(PadEncoding);
  uint8_t Types = Result.TypeEncoding = In.byte();
  uint64_t TypesEnd = 0;
  if (Types != DW_EH_PE_omit) {
    TypesEnd = In.number();
    TypesEnd += In.offset();
  }
  uint8_t RangeEncoding = In.byte();
  uint64_t ActionsStart = In.number();
  ActionsStart += In.offset();
  while (!In.failed() && In.offset() < ActionsStart) {
    Address Begin = FunctionBegin + In.pointer(RangeEncoding);
    Address End = Begin + In.pointer(RangeEncoding);
    Address Pad = In.pointer(RangeEncoding);
    Result.Ranges.push_back({Begin, End, Pad ? PadBase + Pad : 0, In.number()});
  }

  auto [End, NumTypes] =
      followActions(In, Result.Ranges, ActionsStart, TypesEnd, Bytes.size());
  if (In.failed() || End > Bytes.size())
    return std::nullopt;
  Result.Actions.append(Bytes.slice(ActionsStart, End));
  if (Types == DW_EH_PE_omit)
    return NumTypes ? std::nullopt : std::optional(Result);

  unsigned TypeSize = sizeOfEncoding(Types);
  if (!TypeSize || TypesEnd < ActionsStart ||
      NumTypes > (TypesEnd - ActionsStart) / TypeSize ||
      (IsPositionIndependent && !(Types & DW_EH_PE_pcrel)))
    return std::nullopt;
  Result.TypesEnd = TypesEnd - ActionsStart;
  for (In.seek(TypesEnd - NumTypes * TypeSize);
       !In.failed() && In.offset() != TypesEnd;) {
    uint64_t Offset = In.offset() - ActionsStart;
    Result.Actions.setPointer(Offset, Types, In.pointer(Types));
  }
  return In.failed() ? std::nullopt : std::optional(Result);
}

TableWriter Handlers::write(Address Begin, ArrayRef<GuardedRange> Moved) const {
  TableWriter Table;
  for (const GuardedRange &Range : Moved) {
    Table.number(Range.Begin - Begin);
    Table.number(Range.End - Range.Begin);
    Table.number(Range.LandingPad ? Range.LandingPad - Begin : 0);
    Table.number(Range.Action);
  }
  TableWriter Middle;
  Middle.byte(DW_EH_PE_uleb128);
  Middle.number(Table.size());
  Middle.append(Table);

  TableWriter Out;
  Out.byte(DW_EH_PE_omit);
  Out.byte(TypeEncoding);
  if (TypeEncoding != DW_EH_PE_omit)
    Out.number(Middle.size() + TypesEnd);
  Out.append(Middle);
  Out.append(Actions);
  return Out;
}

} // namespace footfall::rewrite
