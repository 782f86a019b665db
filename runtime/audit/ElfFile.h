// The program headers of an ELF file, and mapping it as the kernel would.

#ifndef FOOTFALL_AUDIT_ELFFILE_H
#define FOOTFALL_AUDIT_ELFFILE_H

#include "System.h"

#include <elf.h>

namespace footfall::audit {

struct Segments {
  const Elf64_Phdr *First = nullptr;
  uint64_t Count = 0;

  const Elf64_Phdr *begin() const { return First; }
  const Elf64_Phdr *end() const { return First + Count; }

  /// Null if there is none.
  const Elf64_Phdr *find(uint32_t Type) const;
  /// The end of the last page that is loaded, before any bias.
  uint64_t limit() const;
};

class ElfFile {
public:
  explicit ElfFile(const char *Path);
  ElfFile(const ElfFile &) = delete;
  ElfFile &operator=(const ElfFile &) = delete;
  ~ElfFile();

  /// Whether its headers, and all that they say to load, are there.
  explicit operator bool() const { return Table.Count != 0; }

  const Elf64_Ehdr &header() const {
    return *rt::pointerTo<Elf64_Ehdr>(Contents);
  }
  Segments segments() const { return Table; }

  /// False on a file system that is mounted noexec.
  bool canExecute() const;
  /// Replaces whatever is at the segments' addresses.
  bool mapAt(uint64_t Bias) const;

private:
  rt::Descriptor File;
  uint64_t Contents = 0, Size = 0;
  Segments Table;
};

} // namespace footfall::audit

#endif
