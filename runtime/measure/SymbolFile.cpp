// Files are read, not mapped, so one that changes cannot fault the program.

#include "measure/SymbolFile.h"

namespace footfall::rt {

static char NameBuffer[4 * PageSize];

SymbolFile::SymbolFile(Ref Path, Ref BuildId)
    : File(Path ? arena::text(Path).begin() : "", O_RDONLY | O_NONBLOCK) {
  // Linkers put the note at the start. A rebuilt file would give wrong names.
  Slice Id = arena::text(BuildId);
  if (!read(Header, 0) ||
      (!Id.empty() &&
       !Slice(TableBuffer, read(TableBuffer, sizeof(TableBuffer), 0))
            .contains(Id)))
    Header.e_shnum = 0;
}

Elf64_Shdr SymbolFile::section(uint32_t Index) const {
  Elf64_Shdr Section{};
  read(Section, Header.e_shoff + uint64_t{Index} * sizeof(Section));
  return Section;
}

Elf64_Sym SymbolFile::symbol(const Elf64_Shdr &Table, uint64_t Index) const {
  Elf64_Sym Entry{};
  read(Entry, Table.sh_offset + Index * sizeof(Entry));
  return Entry;
}

Slice SymbolFile::nameOf(const Elf64_Shdr &Table,
                         const Elf64_Sym &Entry) const {
  NameBuffer[read(NameBuffer, sizeof(NameBuffer) - 1,
                  section(Table.sh_link).sh_offset + Entry.st_name)] = '\0';
  return Slice(NameBuffer).takeWord("@");
}

uint64_t SymbolFile::read(void *To, uint64_t Size, uint64_t Offset) const {
  return larger(systemCall(SYS_pread64, File.get(), To, Size, Offset), 0L);
}

bool bindsSymbol(const Elf64_Shdr &Table, const Elf64_Rela &Entry) {
  uint64_t Type = ELF64_R_TYPE(Entry.r_info);
  return (Table.sh_flags & SHF_ALLOC) &&
         (Type == R_X86_64_GLOB_DAT || Type == R_X86_64_JUMP_SLOT ||
          Type == R_X86_64_64);
}

void offerName(Ref &Known, Slice Name) {
  Slice Old = arena::text(Known);
  auto Rank = [](Slice Text) {
    return Text.size() + (Text.startsWith("_") ? sizeof(NameBuffer) : 0);
  };
  if (!Name.empty() && (Old.empty() || Rank(Name) < Rank(Old)))
    Known = arena::addText(Name);
}

} // namespace footfall::rt
