// An exported symbol has to keep its value, or pointers to its function would
// differ between modules. But dladdr and backtrace_symbols name an address by
// the dynamic symbol that covers it. They go through every chain of the hash
// table, while a lookup compares hashes. So the second symbols are put on the
// end of the last chain, with a hash of zero.
//
// A linker would warn of two symbols with one name. So in a library the second
// ones lie beyond the end that the section's header gives.

#include "rewrite/elf/SymbolTables.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace footfall::rewrite {
namespace {

Elf64_Sym symbolFor(const Copy &C, uint32_t Name, uint8_t Binding,
                    uint32_t Text) {
  Elf64_Sym S{.st_name = Name,
              .st_shndx = static_cast<uint16_t>(Text),
              .st_value = C.Begin,
              .st_size = C.End - C.Begin};
  S.setBindingAndType(Binding, STT_FUNC);
  return S;
}

/// The header has the numbers of buckets, of symbols before the first hashed
/// one, and of 64-bit words in the filter. Each hashed symbol then has a word,
/// whose low bit ends its chain.
std::string extendGnuHash(StringRef Old, size_t NumOld, size_t NumNew) {
  std::vector<uint32_t> Words = itemsIn<uint32_t>(Old);
  if (Words.size() < 4 || Words[1] >= NumOld)
    return Old.str();
  uint64_t Size = 4 + 2 * uint64_t{Words[2]} + Words[0] + (NumOld - Words[1]);
  if (Size <= Words.size()) {
    Words.resize(Size);
    Words.back() &= ~1U;
    Words.resize(Size + NumNew - NumOld);
    Words.back() = 1;
  }
  return bytesOf(Words).str();
}

/// The header has the numbers of buckets and of symbols.
std::string extendHash(StringRef Old, size_t NumOld, size_t NumNew) {
  std::vector<uint32_t> Words = itemsIn<uint32_t>(Old);
  if (Words.size() >= 2 && Words[1] == NumOld) {
    Words[1] = NumNew;
    Words.resize(Words.size() + NumNew - NumOld);
  }
  return bytesOf(Words).str();
}

} // namespace

uint32_t extendDynamicSymbols(Output &Out, ArrayRef<Copy> Copies, uint32_t Text,
                              ArrayRef<Elf64_Sym> Imports) {
  const ElfFile &In = Out.input();
  auto TableFor = [&](int64_t Tag) {
    return In.tag(Tag) ? In.sectionAt(In.tag(Tag)) : nullptr;
  };
  const Section &Table = *TableFor(DT_SYMTAB),
                *VersionTable = TableFor(DT_VERSYM);
  std::vector<Elf64_Sym> Symbols = itemsIn<Elf64_Sym>(In.contents(Table));
  size_t NumOld = Symbols.size();
  std::vector<uint16_t> Versions =
      itemsIn<uint16_t>(VersionTable ? In.contents(*VersionTable) : "");
  append_range(Symbols, Imports);
  Versions.resize(NumOld);
  Versions.resize(Symbols.size(), VER_NDX_GLOBAL);

  DenseMap<Address, SmallVector<const Copy *, 2>> ByOld;
  for (const Copy &C : Copies)
    ByOld[C.Old].push_back(&C);
  for (size_t I = 0; I != NumOld; ++I) {
    Elf64_Sym S = Symbols[I];
    if (S.getType() != STT_FUNC || S.st_shndx == SHN_UNDEF ||
        !In.sectionAt(S.st_value))
      continue;
    for (const Copy *C : ByOld.lookup(S.st_value))
      if (C->Replaces) {
        Symbols[I] = symbolFor(*C, S.st_name, S.getBinding(), Text);
        Symbols[I].st_other = S.st_other;
      } else {
        Symbols.push_back(symbolFor(*C, S.st_name, STB_WEAK, Text));
        Versions.push_back(Versions[I]);
      }
  }
  size_t NumShown =
      In.findSegment(PT_INTERP) ? Symbols.size() : NumOld + Imports.size();
  auto Move = [&](const Section &Old, StringRef Bytes) {
    size_t Shown = Bytes.size() / Symbols.size() * NumShown;
    Out.move(Old, Bytes.take_front(Shown).str());
    if (Shown != Bytes.size())
      Out.add((".footfall" + In.nameOf(Old)).str(),
              Bytes.drop_front(Shown).str(), 1);
  };
  Move(Table, bytesOf(Symbols));
  if (VersionTable)
    Move(*VersionTable, bytesOf(Versions));
  if (const Section *Hash = TableFor(DT_GNU_HASH))
    Out.move(*Hash, extendGnuHash(In.contents(*Hash), NumOld, Symbols.size()));
  if (const Section *Hash = TableFor(DT_HASH))
    Out.move(*Hash, extendHash(In.contents(*Hash), NumOld, Symbols.size()));
  return NumOld;
}

void extendSymbolTable(Output &Out, ArrayRef<Copy> Copies, uint32_t Text) {
  const ElfFile &In = Out.input();
  const Section *Table = In.findSection(SHT_SYMTAB);
  std::vector<Elf64_Sym> Symbols =
      itemsIn<Elf64_Sym>(Table ? In.contents(*Table) : "");
  if (Symbols.empty())
    Symbols.emplace_back();
  StringTable Strings(Table ? In.contents(In.sections()[Table->sh_link]) : "");
  for (Elf64_Sym &S : Symbols)
    if (S.st_shndx < In.sections().size()) {
      const Section &Home = In.sections()[S.st_shndx];
      S.st_value += Out.entryFor(Home).address() - Home.sh_addr;
      S.st_shndx = Out.finalIndex(S.st_shndx);
    }

  // An unnamed file symbol says that what follows is from no one source file.
  std::vector<Elf64_Sym> Added{{.st_info = STT_FILE, .st_shndx = SHN_ABS}};
  for (const Copy &C : Copies)
    Added.push_back(symbolFor(C, Strings.add(C.Name), STB_LOCAL, Text));
  size_t NumLocals =
      std::clamp<size_t>(Table ? Table->sh_info : 0, 1, Symbols.size());
  Symbols.insert(Symbols.begin() + NumLocals, Added.begin(), Added.end());

  // These hold symbols' numbers, and describe the old code anyway.
  for (const Section &S : In.sections())
    if (Table && &In.sections()[S.sh_link] == Table &&
        !(S.sh_flags & SHF_ALLOC))
      Out.drop(S);
  // One table can hold the names of both symbols and sections.
  bool IsShared = In.nameOf(In.sections()[In.header().e_shstrndx]) == ".strtab";
  uint32_t Names = Out.setUnloaded(IsShared ? ".symstrtab" : ".strtab",
                                   SHT_STRTAB, Strings.take())
                       .Index;
  Section &New =
      Out.setUnloaded(".symtab", SHT_SYMTAB, bytesOf(Symbols).str()).Header;
  New.sh_link = Names;
  New.sh_info = NumLocals + Added.size();
  New.sh_addralign = alignof(Elf64_Sym);
  New.sh_entsize = sizeof(Elf64_Sym);
}

} // namespace footfall::rewrite
