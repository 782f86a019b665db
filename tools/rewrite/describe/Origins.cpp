// The section has two strings, each with a zero byte. Then each piece has its
// distance from the last in the new code, with its kind in the low two bits,
// and the signed distance between their old addresses.

#include "rewrite/describe/Origins.h"

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::rewrite {

static constexpr unsigned KindBits = 2;

OriginsWriter::OriginsWriter(StringRef InputPath, StringRef DebugPath) {
  SmallString<256> Absolute(DebugPath);
  if (!DebugPath.empty() && sys::fs::make_absolute(Absolute))
    Absolute = DebugPath;
  raw_string_ostream(Bytes)
      << sys::path::filename(InputPath) << '\0' << Absolute << '\0';
}

void OriginsWriter::add(ArrayRef<Piece> More) {
  raw_string_ostream Out(Bytes);
  for (const Piece &Next : More) {
    uint64_t Step = Next.New - Last.New;
    if (Next.Is == Piece::Moved && Last.Is == Piece::Moved &&
        Next.Old == Last.Old + Step)
      continue;
    encodeULEB128(Step << KindBits | Next.Is, Out);
    encodeSLEB128(static_cast<int64_t>(Next.Old - Last.Old), Out);
    Last = Next;
  }
}

std::string OriginsWriter::finish(Address End) {
  add(Piece{End, 0, Piece::Start});
  return std::move(Bytes);
}

Origins Origins::read(const ElfFile &File) {
  const Section *Own = File.findSection(OriginsSection);
  DataExtractor In(Own ? File.contents(*Own) : "", /*IsLittleEndian=*/true,
                   sizeof(Address));
  DataExtractor::Cursor At(0);
  Origins Result{In.getCStrRef(At).str(), In.getCStrRef(At).str()};
  for (Piece Last{}; At && !In.eof(At);) {
    uint64_t Step = In.getULEB128(At);
    Last = {Last.New + (Step >> KindBits), Last.Old + In.getSLEB128(At),
            static_cast<Piece::Kind>(Step & ((1 << KindBits) - 1))};
    Result.Pieces.push_back(Last);
  }
  if (errorToBool(At.takeError()))
    return {};
  return Result;
}

static ArrayRef<Piece> upTo(ArrayRef<Piece> All, Address At) {
  const Piece *Next =
      partition_point(All, [&](const Piece &P) { return P.New <= At; });
  return Next == All.end() ? ArrayRef<Piece>() : ArrayRef(All.begin(), Next);
}

std::optional<Piece> Origins::find(Address At) const {
  ArrayRef<Piece> Before = upTo(Pieces, At);
  if (Before.empty())
    return std::nullopt;
  auto [New, Old, Is] = Before.back();
  return Piece{At, Is == Piece::Moved ? Old + (At - New) : Old, Is};
}

Address Origins::entryOf(Address At) const {
  for (const Piece &P : reverse(upTo(Pieces, At)))
    if (P.Is == Piece::Start)
      return P.Old;
  return 0;
}

} // namespace footfall::rewrite
