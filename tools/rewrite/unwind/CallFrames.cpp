// The format is that of the Linux Standard Base, "Exception Frames". LLVM's
// reader does not say where the relative pointers lie, which a copy has to
// know.
//
// The old entries are copied, not left where they are, because debuggers read
// the one section of that name and not the index.

#include "rewrite/unwind/CallFrames.h"

#include "llvm/ADT/STLExtras.h"

#include <unordered_set>

using namespace llvm;
using namespace llvm::dwarf;

namespace footfall::rewrite {
namespace {

constexpr uint64_t LengthSize = 4, IndexHeaderSize = 12, IndexEntrySize = 8;

void appendFde(TableWriter &Out, const Fde &F) {
  const Cie &Common = *F.Common;
  TableWriter Body;
  Body.word(Out.size() + LengthSize - Common.Offset);
  Body.pointer(Common.PointerEncoding, F.Begin);
  Body.pointer(Common.PointerEncoding & 0x0f, F.End - F.Begin);
  if (Common.HandlersEncoding != DW_EH_PE_omit) {
    Body.number(sizeOfEncoding(Common.HandlersEncoding));
    Body.pointer(Common.HandlersEncoding, F.Handlers);
  } else if (Common.HasAugmentationData) {
    Body.number(0);
  }
  Body.append(F.Program);
  while (Body.size() % LengthSize)
    Body.byte(DW_CFA_nop);
  Out.word(Body.size());
  Out.append(Body);
}

} // namespace

Address CallFrames::readPointer(TableReader &In, uint8_t Encoding) {
  uint64_t Offset = In.offset();
  Address Value = In.pointer(Encoding);
  if (!sizeOfEncoding(Encoding))
    In.fail();
  Copy.setPointer(Offset, Encoding, Value);
  return Value;
}

bool CallFrames::readCie(TableReader &In, uint64_t Start, uint64_t End) {
  uint8_t Version = In.byte();
  StringRef Augmentation = In.string();
  Cie New{Start, In.number(), In.signedNumber()};
  Version == 1 ? In.byte() : In.number();
  New.HasAugmentationData = Augmentation.consume_front("z");
  if ((Version != 1 && Version != 3) ||
      (!New.HasAugmentationData && !Augmentation.empty()))
    return false;
  uint64_t DataSize = New.HasAugmentationData ? In.number() : 0;
  uint64_t DataStart = In.offset();
  for (char Letter : Augmentation) {
    if (Letter == 'R')
      New.PointerEncoding = In.byte();
    else if (Letter == 'L')
      New.HandlersEncoding = In.byte();
    else if (Letter == 'P')
      readPointer(In, In.byte());
    else if (Letter == 'S')
      New.IsSignalFrame = true;
    else
      return false;
  }
  if (In.offset() > End || DataSize > End - DataStart)
    return false;
  In.seek(DataStart + DataSize);
  New.Program = In.bytes(End - In.offset());
  Cies[Start] = New;
  return true;
}

bool CallFrames::readFde(TableReader &In, const Cie &Common, uint64_t End) {
  Fde New{&Common, readPointer(In, Common.PointerEncoding)};
  New.End = New.Begin + In.pointer(Common.PointerEncoding & 0x0f);
  uint64_t DataSize = Common.HasAugmentationData ? In.number() : 0;
  uint64_t DataStart = In.offset();
  if (Common.HandlersEncoding != DW_EH_PE_omit)
    New.Handlers = readPointer(In, Common.HandlersEncoding);
  if (In.offset() > End || DataSize > End - DataStart)
    return false;
  In.seek(DataStart + DataSize);
  New.Program = In.bytes(End - In.offset());
  Entries.push_back(New);
  return true;
}

std::optional<CallFrames> CallFrames::read(StringRef Bytes, Address Base) {
  CallFrames Result;
  TableReader In(Bytes, Base);
  uint64_t Start = 0;
  while (Bytes.size() - Start >= LengthSize) {
    uint64_t Length = In.fixed(LengthSize), End = In.offset() + Length;
    if (!Length)
      break;
    uint64_t Back = In.fixed(LengthSize);
    auto Common = Result.Cies.find(Start + LengthSize - Back);
    if (End > Bytes.size() || (Back && Common == Result.Cies.end()) ||
        !(Back ? Result.readFde(In, Common->second, End)
               : Result.readCie(In, Start, End)) ||
        In.failed())
      return std::nullopt;
    if (Back)
      Result.EntryOffsets.push_back(Start);
    Start = End;
  }
  Result.Copy.append(Bytes.take_front(Start));
  return Result;
}

uint64_t CallFrames::indexSize(size_t NumAdded) const {
  return IndexHeaderSize + IndexEntrySize * (Entries.size() + NumAdded);
}

CallFrames::Tables CallFrames::write(ArrayRef<Fde> Added, Address FramesAt,
                                     Address IndexAt) const {
  TableWriter Frames = Copy;
  std::vector<std::pair<Address, uint64_t>> Sorted;
  std::unordered_set<Address> Replaced;
  for (const Fde &New : Added) {
    Sorted.emplace_back(New.Begin, Frames.size());
    appendFde(Frames, New);
    Replaced.insert(New.Begin);
  }
  // An empty entry is left out, or it could hide one at the same address.
  for (auto [Old, Offset] : zip_equal(Entries, EntryOffsets)) {
    uint8_t Encoding = Old.Common->PointerEncoding;
    if (Old.Begin >= Old.End)
      continue;
    if (Replaced.contains(Old.Begin))
      Frames.setPointer(Offset + 2 * LengthSize + sizeOfEncoding(Encoding),
                        Encoding, 0);
    else
      Sorted.emplace_back(Old.Begin, Offset);
  }
  Frames.word(0);
  sort(Sorted);

  TableWriter Index;
  constexpr uint8_t Version = 1, Relative = DW_EH_PE_pcrel | DW_EH_PE_sdata4;
  Index.byte(Version);
  Index.byte(Relative);
  Index.byte(DW_EH_PE_udata4);
  Index.byte(DW_EH_PE_datarel | DW_EH_PE_sdata4);
  Index.pointer(Relative, FramesAt);
  Index.word(Sorted.size());
  for (auto [Begin, Offset] : Sorted) {
    Index.word(Begin - IndexAt);
    Index.word(FramesAt + Offset - IndexAt);
  }
  return {Frames.placedAt(FramesAt), Index.placedAt(IndexAt)};
}

} // namespace footfall::rewrite
