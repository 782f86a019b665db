// The dynamic section has no room for more entries, and the tables that it
// points at have none for more symbols, so all are written again in the new
// segments.

#include "rewrite/elf/RuntimeLink.h"

#include "footfall/abi/RewrittenABI.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace footfall::rewrite {

/// The library, its path, the initialiser, three for relocations, and the end.
static constexpr size_t MostNewTags = 7;

/// The old one stays for code that has its address, unless patchelf has put it
/// right after the program headers.
static Output::Entry &addBlankDynamic(Output &Out, const Section &Old) {
  std::string Blank(
      (Out.input().dynamic().size() + MostNewTags) * sizeof(Elf64_Dyn), '\0');
  return Out.isInTheWay(Old) ? Out.move(Old, Blank) : Out.supersede(Old, Blank);
}

RuntimeLink::RuntimeLink(Output &Out, Address Imports,
                         StringRef RuntimeDirectory)
    : Out(Out), In(Out.input()), Imports(Imports),
      Old(In.findSegment(PT_DYNAMIC)->p_vaddr), Directory(RuntimeDirectory),
      Tags(In.dynamic()), Strings(In.bytesFrom(In.tag(DT_STRTAB))),
      Dynamic(addBlankDynamic(Out, *In.sectionAt(Old))) {}

void RuntimeLink::set(int64_t Tag, uint64_t Value) {
  auto It = find_if(Tags, [&](const Elf64_Dyn &D) { return D.d_tag == Tag; });
  (It == Tags.end() ? Tags.emplace_back() : *It) = {Tag, {Value}};
}

void RuntimeLink::addDependency() {
  auto FindNeeded = [&](StringRef Name) {
    return find_if(Tags, [&](const Elf64_Dyn &D) {
      return D.d_tag == DT_NEEDED && In.dynamicString(D.d_un.d_val) == Name;
    });
  };
  if (FindNeeded(RuntimeName) != Tags.end())
    return;
  // It wraps some of the C library's functions. Other libraries, such as a
  // sanitizer's, may insist on being first.
  Tags.insert(FindNeeded("libc.so.6"), {DT_NEEDED, {Strings.add(RuntimeName)}});

  // A new DT_RUNPATH would stop a library from inheriting the program's path.
  int64_t Kind = In.tag(DT_RUNPATH) ? DT_RUNPATH : DT_RPATH;
  StringRef Path = In.dynamicString(In.tag(Kind));
  set(Kind,
      Strings.add(Path.empty() ? Directory : (Path + ":" + Directory).str()));
}

void RuntimeLink::readdress(MutableArrayRef<Elf64_Rela> Eager,
                            ArrayRef<Copy> Copies) {
  std::map<Address, Address> New;
  for (const Copy &C : Copies)
    if (C.Replaces)
      New[C.Old] = C.Begin;
  if (New.empty())
    return;
  for (Elf64_Rela &R : Eager)
    if (R.getType() == R_X86_64_RELATIVE && New.contains(R.r_addend))
      R.r_addend = New[R.r_addend];
  // For packed relocations.
  for (const Relocation &R : In.relocations())
    if (R.Type == R_X86_64_RELATIVE && New.contains(R.Addend) &&
        In.bytesFrom(R.Place).size() >= sizeof(Address))
      Out.patch(R.Place, bytesOf(New[R.Addend]));
}

void RuntimeLink::addTables(ArrayRef<Copy> Copies, uint32_t Text) {
  addDependency();
  std::vector<Elf64_Sym> Symbols;
  auto Import = [&](StringRef Name, uint8_t Type) {
    Symbols.push_back({.st_name = Strings.add(Name)});
    Symbols.back().setBindingAndType(STB_GLOBAL, Type);
  };
  Import(FOOTFALL_THREAD, STT_TLS);
  for (StringRef Name : abi::HelperSymbols)
    Import(Name, STT_FUNC);
  uint32_t First = extendDynamicSymbols(Out, Copies, Text, Symbols);
  set(DT_STRSZ, Out.move(*In.sectionAt(In.tag(DT_STRTAB)), Strings.take())
                    .Header.sh_size);

  // The relative ones have to stay first, and resolvers' come last, so that the
  // probes in a resolver find their words filled in.
  std::vector<Elf64_Rela> All = itemsIn<Elf64_Rela>(In.eagerRelocations());
  readdress(All, Copies);
  auto Place = All.begin() + std::min<size_t>(In.tag(DT_RELACOUNT), All.size());
  for (size_t I = Symbols.size(); I--;) {
    Place = All.insert(Place, {Imports + I * sizeof(Address)});
    Place->setSymbolAndType(First + I,
                            I ? R_X86_64_GLOB_DAT : R_X86_64_TPOFF64);
  }
  std::string Bytes = bytesOf(All).str();
  Section &Table = In.eagerRelocations().empty()
                       ? Out.add(".rela.dyn", Bytes, sizeof(Address)).Header
                       : Out.move(*In.sectionAt(In.tag(DT_RELA)), Bytes).Header;
  Table.sh_type = SHT_RELA;
  Table.sh_link = Out.entryFor(*In.sectionAt(In.tag(DT_SYMTAB))).Index;
  Table.sh_entsize = sizeof(Elf64_Rela);
  set(DT_RELA, Table.sh_addr);
  set(DT_RELASZ, Table.sh_size);
  set(DT_RELAENT, Table.sh_entsize);
}

void RuntimeLink::finish(Address Initialiser) {
  for (Elf64_Dyn &D : Tags)
    if (is_contained<int64_t>({DT_SYMTAB, DT_STRTAB, DT_HASH, DT_GNU_HASH,
                               DT_VERSYM, DT_VERNEED, DT_VERDEF, DT_JMPREL,
                               DT_RELR},
                              D.d_tag))
      D.d_un.d_ptr = Out.follow(D.d_un.d_ptr);
  set(DT_INIT, Initialiser);
  Dynamic.Bytes->replace(0, bytesOf(Tags).size(), bytesOf(Tags));
}

} // namespace footfall::rewrite
