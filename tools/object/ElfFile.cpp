// The rewriter finds code and tables through the section headers, and the
// loader through the program headers. A file in which the two disagree is
// refused.

#include "object/ElfFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::ELF;

namespace footfall::objects {
namespace {

/// All of user space.
constexpr uint64_t AddressLimit = uint64_t{1} << 47;

bool fits(uint64_t Offset, uint64_t Size, uint64_t Limit) {
  return Offset <= Limit && Size <= Limit - Offset;
}

template <typename Plain, typename T> std::vector<Plain> plain(ArrayRef<T> In) {
  return itemsIn<Plain>(
      {reinterpret_cast<const char *>(In.data()), In.size() * sizeof(T)});
}

} // namespace

Error ElfFile::error(const Twine &Message) const {
  return createStringError(path() + ": " + Message);
}

Error ElfFile::malformed(const Twine &Detail) const {
  return error("the ELF file is cut short or malformed: " + Detail);
}

Expected<ElfFile> ElfFile::open(StringRef Path) {
  sys::fs::file_status Status;
  if (!sys::fs::status(Path, Status) && !sys::fs::is_regular_file(Status))
    return createStringError(Path + ": not a regular file");
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return createStringError(Path + ": " + Buffer.getError().message());
  return open(std::move(*Buffer));
}

Expected<ElfFile> ElfFile::open(std::unique_ptr<MemoryBuffer> Bytes) {
  ElfFile File;
  File.Buffer = std::move(Bytes);
  if (Error E = File.checkKind())
    return E;
  if (Error E = File.readTables())
    return E;
  return File;
}

Expected<ElfFile> ElfFile::openLinked(StringRef Path) {
  Expected<ElfFile> File = open(Path);
  if (!File)
    return File;
  if (Error E = File->checkLoading())
    return E;
  if (Error E = File->readDynamic())
    return E;
  return File;
}

Error ElfFile::checkKind() const {
  StringRef Bytes = Buffer->getBuffer();
  if (Bytes.starts_with("#!"))
    return error("this is a script, not a native program; name its "
                 "interpreter, or the program that it starts");
  if (Bytes.starts_with("!<arch>"))
    return error("this is a static library; link it with footfall-link");
  if (!Bytes.starts_with(ElfMagic))
    return error(Bytes.empty() ? "the file is empty" : "not an ELF file");
  if (Bytes.size() < sizeof(Elf32_Ehdr))
    return malformed("it ends in its header");
  uint16_t Machine = support::endian::read16(
      Bytes.data() + offsetof(Elf64_Ehdr, e_machine),
      Bytes[EI_DATA] == ELFDATA2MSB ? endianness::big : endianness::little);
  if (Machine != EM_X86_64)
    return error("built for another architecture (" +
                 convertEMachineToArchName(Machine).lower() +
                 "); only x86-64 can be instrumented");
  if (Bytes[EI_CLASS] != ELFCLASS64 || Bytes[EI_DATA] != ELFDATA2LSB)
    return error("not a 64-bit, little-endian file; only x86-64 can be "
                 "instrumented");
  return Error::success();
}

Error ElfFile::readTables() {
  StringRef Bytes = Buffer->getBuffer();
  auto Parsed = object::ELF64LEFile::create(Bytes);
  if (!Parsed)
    return malformed(toString(Parsed.takeError()));
  Header = itemsIn<Elf64_Ehdr>(Bytes.take_front(sizeof(Header)))[0];
  if (Header.e_phoff % alignof(Segment))
    return malformed("the program headers are not aligned");
  auto SegmentTable = Parsed->program_headers();
  if (!SegmentTable)
    return malformed(toString(SegmentTable.takeError()));
  auto SectionTable = Parsed->sections();
  if (!SectionTable)
    return malformed(toString(SectionTable.takeError()));
  Segments = plain<Segment>(*SegmentTable);
  Sections = plain<Section>(*SectionTable);
  if (Sections.empty())
    return error("it has no section headers; use a copy that still has them");
  if (Header.e_shstrndx >= Sections.size())
    return malformed("the sections have no names");

  for (auto [Index, S] : enumerate(Sections)) {
    if (S.sh_type != SHT_NOBITS && !fits(S.sh_offset, S.sh_size, Bytes.size()))
      return malformed("section " + Twine(Index) + " lies beyond its end");
    if (S.sh_link >= Sections.size() ||
        (S.sh_addralign && !isPowerOf2_64(S.sh_addralign)))
      return malformed("section " + Twine(Index) + " has a bad header");
    if ((S.sh_flags & SHF_ALLOC) && S.sh_type != SHT_NOBITS && S.sh_size)
      Loaded.push_back(Index);
  }
  sort(Loaded, [&](uint32_t A, uint32_t B) {
    return Sections[A].sh_addr < Sections[B].sh_addr;
  });
  return Error::success();
}

Error ElfFile::checkLoading() {
  if (Header.e_type == ET_REL)
    return error("this is an object file; link it with footfall-link");
  if (Header.e_type != ET_EXEC && Header.e_type != ET_DYN)
    return error("neither an executable nor a shared library");
  if (const Section *Text = findSection(".text");
      Text && Text->sh_type == SHT_NOBITS)
    return error("this holds only debug information; name the program, and "
                 "give this file with --debug-file");
  for (auto [Index, S] : enumerate(Segments))
    if (!fits(S.p_offset, S.p_filesz, Buffer->getBufferSize()) ||
        !fits(S.p_vaddr, std::max(S.p_memsz, S.p_filesz), AddressLimit))
      return malformed("segment " + Twine(Index) + " lies beyond its end");
  Address End = 0;
  for (uint32_t Index : Loaded) {
    const Section &S = Sections[Index];
    auto Holds = [&](const Segment &Load) {
      return Load.p_type == PT_LOAD &&
             fits(S.sh_addr - Load.p_vaddr, S.sh_size, Load.p_filesz) &&
             S.sh_addr - Load.p_vaddr == S.sh_offset - Load.p_offset;
    };
    if (none_of(Segments, Holds) || S.sh_addr < End)
      return malformed("section " + nameOf(S) + " is not where it is loaded");
    End = S.sh_addr + S.sh_size;
  }
  return Error::success();
}

Error ElfFile::readDynamic() {
  const Segment *Table = findSegment(PT_DYNAMIC);
  if (Table)
    Dynamic = itemsIn<Elf64_Dyn>(
        bytesFrom(Table->p_vaddr).take_front(Table->p_filesz));
  Dynamic.erase(
      find_if(Dynamic, [](const Elf64_Dyn &D) { return D.d_tag == DT_NULL; }),
      Dynamic.end());
  bool IsProgram = Header.e_type == ET_EXEC || (tag(DT_FLAGS_1) & DF_1_PIE);
  if (!Table || (IsProgram && !findSegment(PT_INTERP)))
    return error("it is statically linked, so it cannot load Footfall's "
                 "runtime; link it without -static, or compile it with "
                 "footfall-cc");

  static constexpr std::pair<int64_t, uint32_t> Tables[] = {
      {DT_SYMTAB, SHT_DYNSYM},     {DT_STRTAB, SHT_STRTAB},
      {DT_VERSYM, SHT_GNU_versym}, {DT_GNU_HASH, SHT_GNU_HASH},
      {DT_HASH, SHT_HASH},         {DT_RELA, SHT_RELA}};
  for (auto [Tag, Type] : Tables) {
    const Section *S = sectionAt(tag(Tag));
    bool IsNeeded = Tag == DT_SYMTAB || Tag == DT_STRTAB ||
                    (Tag == DT_RELA ? tag(DT_RELASZ) : tag(Tag));
    if (IsNeeded && (!S || S->sh_addr != tag(Tag) || S->sh_type != Type))
      return malformed("its dynamic section and its section headers disagree");
  }
  if (sectionAt(tag(DT_SYMTAB))->sh_size < sizeof(Elf64_Sym) ||
      !sectionAt(Table->p_vaddr))
    return malformed("it has no dynamic symbol table");
  if (bytesFrom(tag(DT_RELA)).size() < tag(DT_RELASZ) &&
      tag(DT_RELA) + bytesFrom(tag(DT_RELA)).size() != tag(DT_JMPREL))
    return error("its relocations are in several sections; link it without "
                 "-z nocombreloc");
  return Error::success();
}

const Section *ElfFile::findSection(StringRef Name) const {
  auto It =
      find_if(Sections, [&](const Section &S) { return nameOf(S) == Name; });
  return It == Sections.end() ? nullptr : &*It;
}

const Section *ElfFile::findSection(uint32_t Type) const {
  auto It =
      find_if(Sections, [&](const Section &S) { return S.sh_type == Type; });
  return It == Sections.end() ? nullptr : &*It;
}

const Segment *ElfFile::findSegment(uint32_t Type) const {
  auto It =
      find_if(Segments, [&](const Segment &S) { return S.p_type == Type; });
  return It == Segments.end() ? nullptr : &*It;
}

const Section *ElfFile::sectionAt(Address At) const {
  auto Next = partition_point(
      Loaded, [&](uint32_t Index) { return Sections[Index].sh_addr <= At; });
  const Section *S = Next == Loaded.begin() ? nullptr : &Sections[Next[-1]];
  return S && At - S->sh_addr < S->sh_size ? S : nullptr;
}

StringRef ElfFile::contents(const Section &S) const {
  return S.sh_type == SHT_NOBITS
             ? ""
             : Buffer->getBuffer().substr(S.sh_offset, S.sh_size);
}

StringRef ElfFile::stringIn(uint32_t Table, uint64_t Offset) const {
  StringRef Rest = contents(Sections[Table]).substr(Offset);
  return Rest.take_front(Rest.find('\0'));
}

StringRef ElfFile::nameOf(const Section &S) const {
  return stringIn(Header.e_shstrndx, S.sh_name);
}

StringRef ElfFile::bytesFrom(Address At) const {
  const Section *S = sectionAt(At);
  return S ? contents(*S).substr(At - S->sh_addr) : "";
}

uint64_t ElfFile::tag(int64_t Tag) const {
  for (const Elf64_Dyn &D : Dynamic)
    if (D.d_tag == Tag)
      return D.d_un.d_val;
  return 0;
}

StringRef ElfFile::dynamicString(uint64_t Offset) const {
  return bytesFrom(tag(DT_STRTAB)).substr(Offset).split('\0').first;
}

StringRef ElfFile::eagerRelocations() const {
  return tag(DT_RELA) == tag(DT_JMPREL)
             ? ""
             : bytesFrom(tag(DT_RELA)).take_front(tag(DT_RELASZ));
}

std::vector<Relocation> ElfFile::relocations() const {
  const Section &Table = *sectionAt(tag(DT_SYMTAB));
  std::vector<Elf64_Sym> Symbols = itemsIn<Elf64_Sym>(contents(Table));
  const Section *VersionTable = findSection(SHT_GNU_versym);
  std::vector<Elf64_Half> Versions =
      itemsIn<Elf64_Half>(VersionTable ? contents(*VersionTable) : "");
  std::vector<Relocation> All;
  for (StringRef Bytes :
       {eagerRelocations(),
        bytesFrom(tag(DT_JMPREL)).take_front(tag(DT_PLTRELSZ))})
    for (const Elf64_Rela &R : itemsIn<Elf64_Rela>(Bytes))
      All.push_back(
          {R.r_offset, R.getType(),
           R.getSymbol() < Symbols.size()
               ? stringIn(Table.sh_link, Symbols[R.getSymbol()].st_name)
               : "",
           static_cast<Address>(R.r_addend),
           R.getSymbol() < Versions.size() &&
               Versions[R.getSymbol()] > VER_NDX_GLOBAL});

  // A packed relocation has its addend in the place that it changes.
  auto Parsed = cantFail(object::ELF64LEFile::create(Buffer->getBuffer()));
  for (const auto &R : Parsed.decode_relrs(itemsIn<object::ELF64LE::Relr>(
           bytesFrom(tag(DT_RELR)).take_front(tag(DT_RELRSZ)))))
    if (StringRef Word = bytesFrom(R.r_offset); Word.size() >= sizeof(Address))
      All.push_back({R.r_offset, R_X86_64_RELATIVE, "",
                     support::endian::read64le(Word.data())});
  return All;
}

std::vector<Symbol> ElfFile::symbols() const {
  std::vector<Symbol> Defined;
  for (uint32_t Type : {SHT_DYNSYM, SHT_SYMTAB}) {
    const Section *Table = findSection(Type);
    if (!Table)
      continue;
    StringRef File;
    uint32_t Object = 0;
    for (const Elf64_Sym &S : itemsIn<Elf64_Sym>(contents(*Table))) {
      StringRef Name = stringIn(Table->sh_link, S.st_name).split('@').first;
      // Linkers make hidden symbols local, wherever those came from.
      bool IsLocal = S.getBinding() == STB_LOCAL && S.st_other == STV_DEFAULT;
      if (S.getType() == STT_FILE) {
        File = Name;
        ++Object;
      } else if (S.st_shndx != SHN_UNDEF && S.st_shndx != SHN_ABS &&
                 S.getType() != STT_TLS && !Name.empty()) {
        Defined.push_back({Name, S.st_value, S.st_size, S.getType(), IsLocal,
                           Type == SHT_DYNSYM, IsLocal ? File : "",
                           IsLocal && !File.empty() ? Object : 0});
      }
    }
  }
  return Defined;
}

} // namespace footfall::objects
