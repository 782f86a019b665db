// A file of another build would give wrong lines, so none are given then.

#include "code/Binary.h"
#include "names/Addresses.h"
#include "object/DebugFile.h"
#include "object/MappedFiles.h"
#include "rewrite/unwind/CallFrames.h"

#include "footfall/format/Addresses.h"

#include "instrument/metadata/Digest.h"

using namespace llvm;
using footfall::objects::containing;
using footfall::objects::ElfFile;
using footfall::rewrite::Piece;

namespace footfall::code {

static uint64_t fingerprintOf(const ElfFile &File) {
  const objects::Segment *Index = File.findSegment(ELF::PT_GNU_EH_FRAME);
  StringRef Bytes =
      Index ? File.buffer().getBuffer().substr(Index->p_offset, Index->p_filesz)
            : "";
  return image::fingerprintOf(Bytes.data(), Bytes.size());
}

/// By the sections, since a static file has no dynamic table.
static std::map<Address, StringRef> findWords(const ElfFile &File) {
  std::map<Address, StringRef> Words;
  const objects::Section *Table = File.findSection(ELF::SHT_DYNSYM);
  if (!Table)
    return Words;
  auto Symbols = objects::itemsIn<ELF::Elf64_Sym>(File.contents(*Table));
  for (const objects::Section &S : File.sections())
    if (S.sh_type == ELF::SHT_RELA && (S.sh_flags & ELF::SHF_ALLOC))
      for (const auto &R : objects::itemsIn<ELF::Elf64_Rela>(File.contents(S)))
        if (R.getSymbol() && R.getSymbol() < Symbols.size())
          Words[R.r_offset] =
              File.stringIn(Table->sh_link, Symbols[R.getSymbol()].st_name);
  return Words;
}

std::unique_ptr<Binary> Binary::open(const Build &Wanted) {
  std::optional<ElfFile> File = objects::openMapped(Wanted.Path);
  if (!File || objects::buildIdOf(*File) != Wanted.Id ||
      (Wanted.Fingerprint && *Wanted.Fingerprint != fingerprintOf(*File)))
    return nullptr;
  if (Wanted.Id.empty() &&
      metadata::modificationTime(Wanted.Path) >
          sys::TimePoint<>(std::chrono::nanoseconds(Wanted.StartNs)))
    return nullptr;
  rewrite::Origins Moved = rewrite::Origins::read(*File);
  return std::unique_ptr<Binary>(
      new Binary(std::move(*File), std::move(Moved)));
}

Binary::Binary(ElfFile File, rewrite::Origins Origins)
    : Moved(std::move(Origins)), Code(std::move(File), Moved.DebugPath) {}

bool Binary::hasLines() const {
  return Code.Debug.file().findSection(".debug_info");
}

bool Binary::hasOnlyPackagedLines() const {
  return Code.DebugFile &&
         Code.DebugFile->path().starts_with(objects::PackagedDebugFiles);
}

std::string Binary::symbolAt(Address At) const {
  Address Entry = Moved.entryOf(At);
  for (Address Each : {At, Entry})
    if (const auto *Found = containing(Code.functions(), Each);
        Found && (Found->second.Own->Size || Found->first == Each))
      return Found->second.Owner->Name.str();
  return isRewritten()
             ? names::nameForAddress(Moved.InputName, Entry ? Entry : At)
             : "";
}

std::string Binary::labelFor(Address Target) {
  if (Words.empty())
    Words = findWords(Code.File);
  const objects::Section *In = Code.File.sectionAt(Target);
  if (In && Code.File.nameOf(*In).starts_with(".plt")) {
    // The jump may follow an endbr64.
    rewrite::Spelling First =
        rewrite::spell(Code.File.bytesFrom(Target), Target);
    Address Next = Target + First.Size;
    StringRef Rest = Code.File.bytesFrom(Next);
    Target = First.Target || Rest.empty() ? First.Target
                                          : rewrite::spell(Rest, Next).Target;
  }
  if (auto Word = Words.find(Target); Word != Words.end())
    return Word->second.str();
  std::optional<Piece> Copy = Moved.find(Target);
  return Code.functions().contains(Target) ||
                 (Copy && Moved.entryOf(Target - 1) != Moved.entryOf(Target))
             ? symbolAt(Target)
             : "";
}

/// Returns where the instruction was before any rewriting.
Address Binary::beginFunctionAround(Address At) {
  std::optional<Piece> Copy = Moved.find(At);
  At = Copy ? Copy->Old : At;
  Code.Debug.beginFunction(At);
  return At;
}

bool Binary::isProbe(Address At) {
  if (std::optional<Piece> Copy = Moved.find(At))
    return Copy->Is != Piece::Moved;
  return Code.Debug.isProbe(At);
}

bool Binary::isProbe(const Instruction &I) {
  // What the code generator adds has the mark of whatever comes before it.
  return isProbe(I.At) && !(I.IsConstant && !isRewritten());
}

SmallVector<metadata::Location> Binary::linesOf(Address At) {
  constexpr Address Furthest = 512;
  At = beginFunctionAround(At);
  const auto *Function = containing(Code.functions(), At);
  auto Chain = [&](Address Place) {
    auto Lines = Code.Debug.chainOf(Code.Debug.locationOf(Place));
    if (!Lines.empty() && !Lines.front().Line)
      Lines.clear();
    return Lines;
  };
  SmallVector<metadata::Location> Lines = Chain(At);
  if (!Function)
    return Lines;
  // What comes next, or at a function's end what came before.
  for (Address Next = At;
       Lines.empty() && ++Next < std::min(Function->second.End, At + Furthest);)
    Lines = Chain(Next);
  for (Address Last = At;
       Lines.empty() && Last > Function->first && At - Last < Furthest;)
    Lines = Chain(--Last);
  return Lines;
}

std::vector<Address> Binary::partsOf(StringRef Symbol) const {
  std::vector<Address> Starts;
  for (const Piece &P : Moved.Pieces)
    if (P.Is == Piece::Start && P.Old && symbolAt(P.New) == Symbol)
      Starts.push_back(P.New);
  if (!Starts.empty())
    return Starts;
  for (const auto &[Start, Part] : Code.functions())
    if (Part.Owner->Name == Symbol)
      Starts.push_back(Start);
  // It may have been known by another of its names.
  for (const objects::Symbol &S : Code.symbols())
    if (Starts.empty() && S.Type == ELF::STT_FUNC && S.Name == Symbol)
      Starts.push_back(S.Value);
  return Starts;
}

Address Binary::endOf(Address Start) {
  if (auto Known = Code.functions().find(Start);
      Known != Code.functions().end())
    return Known->second.End;
  const objects::Section *S = Code.File.findSection(".eh_frame");
  if (std::optional<rewrite::CallFrames> Frames =
          S && Tables.empty()
              ? rewrite::CallFrames::read(Code.File.contents(*S), S->sh_addr)
              : std::nullopt)
    for (const rewrite::Fde &Entry : Frames->entries())
      Tables[Entry.Begin] = Entry.End;
  auto Table = Tables.find(Start);
  return Table == Tables.end() ? Start : Table->second;
}

std::vector<Instruction> Binary::disassemble(Address Start) {
  std::vector<Instruction> All;
  for (StringRef Rest =
           Code.File.bytesFrom(Start).take_front(endOf(Start) - Start);
       !Rest.empty(); Start += All.back().Size) {
    All.push_back({rewrite::spell(Rest, Start), Start});
    Rest = Rest.drop_front(All.back().Size);
  }
  return All;
}

} // namespace footfall::code
