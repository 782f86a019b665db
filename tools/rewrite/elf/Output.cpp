// The program headers stay where they are, right after the file's header. They
// could go in a new segment, but strip puts them back, and older kernels assume
// that they are there. So the few sections in their way are moved instead:
// those are the loader's tables, which only headers point at.

#include "rewrite/elf/Output.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace footfall::rewrite {

static constexpr uint64_t PageSize = 4096;

static uint64_t alignmentOf(const Section &S) {
  return std::clamp<uint64_t>(S.sh_addralign, 1, PageSize);
}

Output::Output(const ElfFile &In) : In(In), EntryPoint(In.header().e_entry) {
  uint64_t End = In.header().e_phoff + In.segments().size() * sizeof(Segment);
  for (const Segment &S : In.segments())
    End = std::max(End, S.p_offset + S.p_filesz);
  Image = In.buffer().getBuffer().take_front(End);
  for (const Section &S : In.sections()) {
    Entries.push_back({S, In.nameOf(S).str(), std::nullopt,
                       static_cast<uint32_t>(Entries.size())});
    NumKept = (S.sh_flags & SHF_ALLOC) ? Entries.size() : NumKept;
    if (S.sh_type != SHT_NOBITS)
      End = std::max(End, S.sh_offset + S.sh_size);
  }
  Appended = In.buffer().getBuffer().substr(std::max(
      End, In.header().e_shoff + In.sections().size() * sizeof(Section)));
}

/// Loaded sections come first, as linkers have them. strip does not renumber
/// the dynamic symbols' sections when it removes others.
uint32_t Output::finalIndex(uint32_t Index) const {
  uint32_t NumOld = In.sections().size();
  if (Index < NumKept || Index >= NumOld + NumInserted)
    return Index;
  return Index < NumOld ? Index + NumInserted : NumKept + (Index - NumOld);
}

void Output::startSegment(uint32_t Flags) {
  Address End = 0;
  for (const Segment &S : Added.empty() ? In.segments() : ArrayRef(Added))
    if (S.p_type == PT_LOAD)
      End = std::max(End, S.p_vaddr + S.p_memsz);
  End = alignTo(End, PageSize);
  uint64_t Offset =
      alignTo(Added.empty() ? Image.size()
                            : Added.back().p_offset + Added.back().p_filesz,
              PageSize);
  Added.push_back({PT_LOAD, Flags, Offset, End, End, 0, 0, PageSize});
}

Address Output::nextAddress(uint64_t Alignment) const {
  return alignTo(Added.back().p_vaddr + Added.back().p_memsz, Alignment);
}

Address Output::reserve(uint64_t Size, uint64_t Alignment) {
  Address At = nextAddress(Alignment);
  Added.back().p_filesz = Added.back().p_memsz =
      At + Size - Added.back().p_vaddr;
  return At;
}

uint64_t Output::offsetOf(Address At) const {
  for (const Segment &S : reverse(Added))
    if (At >= S.p_vaddr)
      return S.p_offset + (At - S.p_vaddr);
  for (const Segment &S : In.segments())
    if (S.p_type == PT_LOAD && At - S.p_vaddr < S.p_filesz)
      return S.p_offset + (At - S.p_vaddr);
  return 0;
}

Output::Entry &Output::add(StringRef Name, std::string Bytes,
                           uint64_t Alignment) {
  uint32_t Flags = Added.back().p_flags;
  Address At = reserve(Bytes.size(), Alignment);
  ++NumInserted;
  Section Header{.sh_type = SHT_PROGBITS,
                 .sh_flags = SHF_ALLOC | ((Flags & PF_W) ? SHF_WRITE : 0U) |
                             ((Flags & PF_X) ? SHF_EXECINSTR : 0U),
                 .sh_addr = At,
                 .sh_offset = offsetOf(At),
                 .sh_size = Bytes.size(),
                 .sh_addralign = Alignment};
  return Entries.emplace_back(Entry{Header, Name.str(), std::move(Bytes),
                                    static_cast<uint32_t>(Entries.size())});
}

void Output::relocate(Entry &E, Address To) {
  Moves[E.address()] = To;
  E.Header.sh_addr = To;
  E.Header.sh_offset = offsetOf(To);
  E.Header.sh_size = E.Bytes->size();
}

Output::Entry &Output::move(const Section &Old, std::string Bytes) {
  Entry &E = entryFor(Old);
  Vacated.push_back({Old.sh_addr, Old.sh_addr + Old.sh_size});
  E.Bytes = std::move(Bytes);
  relocate(E, reserve(E.Bytes->size(), alignmentOf(Old)));
  return E;
}

Output::Entry &Output::supersede(const Section &Old, std::string Bytes) {
  Entry &Kept = entryFor(Old);
  Entry &New = add(Kept.Name, std::move(Bytes), sizeof(Address));
  New.Header.sh_type = std::exchange(Kept.Header.sh_type, SHT_PROGBITS);
  New.Header.sh_link = std::exchange(Kept.Header.sh_link, 0);
  New.Header.sh_entsize = Old.sh_entsize;
  Kept.Name = ".footfall.old" + Kept.Name;
  Moves[Old.sh_addr] = New.address();
  return New;
}

Address Output::follow(Address Old) const {
  auto Move = Moves.find(Old);
  return Move == Moves.end() ? Old : Move->second;
}

Output::Entry &Output::setUnloaded(StringRef Name, uint32_t Type,
                                   std::string Bytes) {
  auto Old = find_if(Entries, [&](const Entry &E) {
    return E.Name == Name && !(E.Header.sh_flags & SHF_ALLOC);
  });
  Entry &E = Old != Entries.end()
                 ? *Old
                 : Entries.emplace_back(
                       Entry{.Name = Name.str(),
                             .Index = static_cast<uint32_t>(Entries.size())});
  E.Header = {.sh_type = Type, .sh_addralign = 1};
  E.Bytes = std::move(Bytes);
  return E;
}

void Output::drop(const Section &Old) {
  Entry &E = entryFor(Old);
  E = {{.sh_type = SHT_PROGBITS}, ".footfall.old" + E.Name, "", E.Index};
}

void Output::patch(Address At, StringRef Bytes) {
  Image.replace(offsetOf(At), Bytes.size(), Bytes);
}

/// The section, or the whole segment of notes that it is in.
std::optional<Output::Span> Output::movableSpan(const Section &S) const {
  for (uint32_t Type : {PT_NOTE, PT_INTERP})
    for (const Segment &Holder : In.segments())
      if (Holder.p_type == Type && S.sh_addr - Holder.p_vaddr < Holder.p_filesz)
        return Span{Holder.p_vaddr, Holder.p_vaddr + Holder.p_filesz};
  if (is_contained(
          {SHT_NOTE, SHT_GNU_verneed, SHT_GNU_verdef, SHT_RELA, SHT_RELR},
          S.sh_type))
    return Span{S.sh_addr, S.sh_addr + S.sh_size};
  return std::nullopt;
}

uint64_t Output::tableEnd() const {
  return In.header().e_phoff +
         (In.segments().size() + NumNewSegments + 1) * sizeof(Segment);
}

Error Output::makeRoom() {
  const Segment *First = In.findSegment(PT_LOAD);
  uint64_t TableEnd = tableEnd();
  auto NoRoom = [&] {
    return In.error("there is no room for more program headers; link it with "
                    "the linker's default layout");
  };
  if (First->p_offset != 0 || TableEnd > First->p_filesz)
    return NoRoom();
  Address Limit = First->p_vaddr + TableEnd;
  sort(Vacated, [](Span A, Span B) { return A.Begin < B.Begin; });

  auto IsStillThere = [&](const Section &S) {
    return (S.sh_flags & SHF_ALLOC) && S.sh_size && S.sh_type != SHT_NOBITS &&
           !entryFor(S).Bytes;
  };
  for (const Section &S : In.sections()) {
    if (!IsStillThere(S) || S.sh_addr >= Limit)
      continue;
    std::optional<Span> Whole = movableSpan(S);
    if (!Whole)
      return NoRoom();
    // A core dump has only the first page, and should have the build id.
    uint64_t Size = Whole->End - Whole->Begin, Alignment = sizeof(Address);
    auto StartOf = [&](Span Free) {
      return alignTo(std::max(Free.Begin, Limit), Alignment);
    };
    auto Hole = find_if(
        Vacated, [&](Span Free) { return StartOf(Free) + Size <= Free.End; });
    Address To =
        Hole == Vacated.end() ? reserve(Size, Alignment) : StartOf(*Hole);
    if (Hole != Vacated.end())
      Hole->Begin = To + Size;
    for (const Section &Part : In.sections())
      if (IsStillThere(Part) && Part.sh_addr - Whole->Begin < Size) {
        entryFor(Part).Bytes = Image.substr(Part.sh_offset, Part.sh_size);
        relocate(entryFor(Part), To + (Part.sh_addr - Whole->Begin));
      }
  }
  return Error::success();
}

std::vector<Segment> Output::segments() const {
  std::vector<Segment> All(In.segments().begin(), In.segments().end());
  auto Index = find_if(Entries, [](const Entry &E) {
    return E.Name == ".eh_frame_hdr" && E.Bytes;
  });
  if (Index != Entries.end() && !In.findSegment(PT_GNU_EH_FRAME))
    All.push_back({.p_type = PT_GNU_EH_FRAME, .p_flags = PF_R, .p_align = 4});
  for (Segment &S : All) {
    bool IsIndex = S.p_type == PT_GNU_EH_FRAME && Index != Entries.end();
    if (!IsIndex &&
        !is_contained({PT_INTERP, PT_NOTE, PT_GNU_PROPERTY, PT_DYNAMIC},
                      S.p_type))
      continue;
    S.p_vaddr = S.p_paddr = IsIndex ? Index->address() : follow(S.p_vaddr);
    S.p_offset = offsetOf(S.p_vaddr);
    for (const Entry &E : Entries)
      if ((IsIndex || S.p_type == PT_DYNAMIC) && E.Bytes &&
          E.address() == S.p_vaddr && E.Header.sh_size)
        S.p_filesz = S.p_memsz = E.Header.sh_size;
    if (S.p_type == PT_DYNAMIC)
      S.p_flags = PF_R | PF_W;
  }
  auto LastLoad = find_if(reverse(All),
                          [](const Segment &S) { return S.p_type == PT_LOAD; });
  All.insert(LastLoad.base(), Added.begin(), Added.end());
  for (Segment &S : All)
    if (S.p_type == PT_PHDR)
      S.p_filesz = S.p_memsz = All.size() * sizeof(Segment);
  return All;
}

void Output::write(raw_ostream &To) {
  std::string Names(1, '\0');
  for (Entry &E : drop_begin(Entries)) {
    E.Header.sh_name = Names.size();
    Names += E.Name + '\0';
  }
  Entries[In.header().e_shstrndx].Bytes = Names;

  // Everything that does not lie in the image, in the order of the file.
  std::vector<std::pair<uint64_t, StringRef>> Pieces;
  std::vector<Section> Headers(Entries.size());
  uint64_t End = Added.back().p_offset + Added.back().p_filesz;
  for (Entry &E : Entries) {
    if (E.Index && !(E.Header.sh_flags & SHF_ALLOC)) {
      StringRef Bytes = E.Bytes ? *E.Bytes : In.contents(E.Header);
      E.Header.sh_offset = alignTo(End, alignmentOf(E.Header));
      E.Header.sh_size = Bytes.size();
      End = E.Header.sh_offset + Bytes.size();
      Pieces.emplace_back(E.Header.sh_offset, Bytes);
    } else if (E.Bytes && E.Header.sh_offset < Image.size()) {
      Image.replace(E.Header.sh_offset, E.Bytes->size(), *E.Bytes);
    } else if (E.Bytes && !E.Bytes->empty()) {
      Pieces.emplace_back(E.Header.sh_offset, *E.Bytes);
    }
    Section &Final = Headers[finalIndex(E.Index)] = E.Header;
    Final.sh_link = finalIndex(Final.sh_link);
    if (Final.sh_flags & SHF_INFO_LINK)
      Final.sh_info = finalIndex(Final.sh_info);
  }

  std::vector<Segment> Table = segments();
  Elf64_Ehdr Header = In.header();
  Header.e_entry = EntryPoint;
  Header.e_phnum = Table.size();
  Header.e_shnum = Headers.size();
  Header.e_shstrndx = finalIndex(Header.e_shstrndx);
  Header.e_shoff = alignTo(End, alignof(Section));
  Image.replace(0, sizeof(Header), bytesOf(Header));
  Image.replace(Header.e_phoff, bytesOf(Table).size(), bytesOf(Table));
  Pieces.emplace_back(0, Image);
  Pieces.emplace_back(Header.e_shoff, bytesOf(Headers));
  // An empty one can have the offset of the next.
  sort(Pieces, [](auto A, auto B) {
    return std::pair(A.first, A.second.size()) <
           std::pair(B.first, B.second.size());
  });

  uint64_t Written = 0;
  for (auto [Offset, Bytes] : Pieces) {
    To.write_zeros(Offset - Written) << Bytes;
    Written = Offset + Bytes.size();
  }
  To << Appended;
}

} // namespace footfall::rewrite
