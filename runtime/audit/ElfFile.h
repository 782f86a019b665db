// The program headers of an ELF file, and mapping it as the kernel would.

#ifndef FOOTFALL_AUDIT_ELFFILE_H
#define FOOTFALL_AUDIT_ELFFILE_H

#include "system/LoadedModule.h"

namespace footfall::audit {

class ElfFile {
public:
  explicit ElfFile(const char *Path);
  ElfFile(const ElfFile &) = delete;
  ElfFile &operator=(const ElfFile &) = delete;
  ~ElfFile();

  /// Whether its headers, and all that they say to load, are there.
  explicit operator bool() const { return Headers.Count != 0; }

  const Elf64_Ehdr &header() const {
    return *rt::pointerTo<Elf64_Ehdr>(Contents);
  }
  rt::Segments segments() const { return Headers; }

  /// False on a file system that is mounted noexec.
  bool canExecute() const;
  /// Replaces whatever is at the segments' addresses.
  bool mapAt(uint64_t Bias) const;

private:
  rt::Descriptor File;
  uint64_t Contents = 0, Size = 0;
  rt::Segments Headers;
};

} // namespace footfall::audit

#endif
