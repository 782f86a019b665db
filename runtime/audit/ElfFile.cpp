// The whole file is mapped to read it, because a copy's program headers are not
// at its start, and there may be any number of them.

#include "ElfFile.h"
#include "Files.h"

#include <sys/stat.h>

using namespace footfall::rt;

namespace footfall::audit {
namespace {

bool mapSegment(const Elf64_Phdr &S, uint64_t Bias, long Fd) {
  uint64_t Start = Bias + S.p_vaddr, Slack = Start % PageSize;
  uint64_t FileEnd = Start + S.p_filesz;
  uint64_t Zeroes = S.p_filesz ? roundUp(FileEnd, PageSize) : Start - Slack;
  uint64_t End = roundUp(Start + S.p_memsz, PageSize);
  if (S.p_filesz) {
    if (systemCall(SYS_mmap, Start - Slack, S.p_filesz + Slack, rightsOf(S),
                   MAP_PRIVATE | MAP_FIXED, Fd, S.p_offset - Slack) < 0)
      return false;
    // To the end of the page: the loader's first allocations come from there.
    if (S.p_memsz > S.p_filesz && (S.p_flags & PF_W))
      __builtin_memset(pointerTo<char>(FileEnd), 0, Zeroes - FileEnd);
  }
  return End <= Zeroes ||
         systemCall(SYS_mmap, Zeroes, End - Zeroes, rightsOf(S),
                    MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS, -1, 0) >= 0;
}

} // namespace

ElfFile::ElfFile(const char *Path) : File(openFile(Path)) {
  struct stat Status{};
  if (!File ||
      systemCall(SYS_newfstatat, File.get(), "", &Status, AT_EMPTY_PATH) != 0 ||
      Status.st_size < static_cast<long>(sizeof(Elf64_Ehdr)))
    return;
  long Mapped = systemCall(SYS_mmap, nullptr, Status.st_size, PROT_READ,
                           MAP_PRIVATE, File.get(), 0);
  if (Mapped < 0)
    return;
  Contents = Mapped;
  Size = Status.st_size;

  auto Holds = [&](uint64_t Offset, uint64_t Length) {
    return Offset <= Size && Length <= Size - Offset;
  };
  if (Slice(pointerTo<char>(Contents), SELFMAG) != ELFMAG ||
      header().e_ident[EI_CLASS] != ELFCLASS64 ||
      !Holds(header().e_phoff, header().e_phnum * sizeof(Elf64_Phdr)))
    return;
  Segments Found{
      {pointerTo<Elf64_Phdr>(Contents + header().e_phoff), header().e_phnum}};
  for (const Elf64_Phdr &S : Found)
    if (S.p_type == PT_LOAD && S.p_filesz && !Holds(S.p_offset, S.p_filesz))
      return;
  Headers = Found;
}

ElfFile::~ElfFile() {
  if (Contents)
    systemCall(SYS_munmap, Contents, Size);
}

bool ElfFile::canExecute() const {
  long Page = systemCall(SYS_mmap, nullptr, PageSize, PROT_READ | PROT_EXEC,
                         MAP_PRIVATE, File.get(), 0);
  return Page >= 0 && systemCall(SYS_munmap, Page, PageSize) == 0;
}

bool ElfFile::mapAt(uint64_t Bias) const {
  for (const Elf64_Phdr &S : Headers)
    if (S.p_type == PT_LOAD && !mapSegment(S, Bias, File.get()))
      return false;
  return true;
}

} // namespace footfall::audit
