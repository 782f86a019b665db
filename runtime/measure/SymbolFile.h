// The symbols and relocations in a module's file. Only one exists at a time.

#ifndef FOOTFALL_RUNTIME_MEASURE_SYMBOLFILE_H
#define FOOTFALL_RUNTIME_MEASURE_SYMBOLFILE_H

#include "arena/Arena.h"

#include <elf.h>

namespace footfall::rt {

class SymbolFile {
public:
  /// Both are Texts. A file of another build has no sections.
  SymbolFile(Ref Path, Ref BuildId);

  uint64_t inode() const { return fileOf(File.get()).Inode; }

  Elf64_Shdr section(uint32_t Index) const;

  /// Calls Visit(section, entry) for each entry of each section of one type.
  template <typename Entry, typename Visitor>
  void forEachEntry(uint32_t Type, Visitor Visit) const {
    constexpr uint64_t Step =
        sizeof(TableBuffer) - sizeof(TableBuffer) % sizeof(Entry);
    for (uint32_t Index = 0; Index != Header.e_shnum; ++Index) {
      Elf64_Shdr Table = section(Index);
      for (uint64_t At = 0; Table.sh_type == Type && At < Table.sh_size;
           At += Step) {
        uint64_t Size = read(TableBuffer, smaller(Step, Table.sh_size - At),
                             Table.sh_offset + At);
        if (!Size)
          break;
        for (uint64_t I = 0; I != Size / sizeof(Entry); ++I)
          Visit(Table, reinterpret_cast<const Entry *>(TableBuffer)[I]);
      }
    }
  }

  Elf64_Sym symbol(const Elf64_Shdr &Table, uint64_t Index) const;

  /// Without its version. Lasts until the next call.
  Slice nameOf(const Elf64_Shdr &Table, const Elf64_Sym &Entry) const;

  /// Returns how much there was.
  uint64_t read(void *To, uint64_t Size, uint64_t Offset) const;

private:
  template <typename T> bool read(T &To, uint64_t Offset) const {
    return read(&To, sizeof(T), Offset) == sizeof(T);
  }

  alignas(8) static inline char TableBuffer[4 * PageSize];

  Descriptor File;
  Elf64_Ehdr Header{};
};

/// Whether the loader stores a symbol's address for \p Entry.
bool bindsSymbol(const Elf64_Shdr &Table, const Elf64_Rela &Entry);

/// Puts \p Name in the place of the Text \p Known, if a programmer would sooner
/// use it: "malloc" before "__libc_malloc", and "free" before "cfree".
void offerName(Ref &Known, Slice Name);

} // namespace footfall::rt

#endif
