// The vDSO has no file, but this process has one too.

#include "object/MappedFiles.h"

#include <sys/auxv.h>

using namespace llvm;

namespace footfall::objects {

static std::optional<ElfFile> openOwnVdso() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto *Start = reinterpret_cast<const char *>(getauxval(AT_SYSINFO_EHDR));
  if (!Start)
    return std::nullopt;
  // Its section headers come last.
  const auto &Header = *reinterpret_cast<const ELF::Elf64_Ehdr *>(Start);
  size_t Size = Header.e_shoff + size_t{Header.e_shnum} * Header.e_shentsize;
  return expectedToOptional(
      ElfFile::open(MemoryBuffer::getMemBufferCopy({Start, Size}, Vdso)));
}

std::optional<ElfFile> openMapped(StringRef Path) {
  return Path == Vdso ? openOwnVdso() : expectedToOptional(ElfFile::open(Path));
}

} // namespace footfall::objects
