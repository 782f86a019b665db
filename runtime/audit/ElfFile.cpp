// The whole file is mapped to read it, because a copy's program headers are not
// at its start, and there may be any number of them.

#include "ElfFile.h"
#include "Strings.h"

#include <sys/stat.h>

using namespace footfall::rt;

namespace footfall::audit {
namespace {

int protectionOf(const Elf64_Phdr &S) {
  return (S.p_flags & PF_R ? PROT_READ : 0) |
         (S.p_flags & PF_W ? PROT_WRITE : 0) |
         (S.p_flags & PF_X ? PROT_EXEC : 0);
}

bool mapSegment(const Elf64_Phdr &S, uint64_t Bias, long Fd) {
  uint64_t Start = Bias + S.p_vaddr, Slack = Start % PageSize;
  uint64_t FileEnd = Start + S.p_filesz;
  uint64_t Zeroes = S.p_filesz ? roundUp(FileEnd, PageSize) : Start - Slack;
  uint64_t End = roundUp(Start + S.p_memsz, PageSize);
  if (S.p_filesz) {
    if (systemCall(SYS_mmap, Start - Slack, S.p_filesz + Slack, protectionOf(S),
                   MAP_PRIVATE | MAP_FIXED, Fd, S.p_offset - Slack) < 0)
      return false;
    // To the end of the page: the loader's first allocations come from there.
    if (S.p_memsz > S.p_filesz && (S.p_flags & PF_W))
      __builtin_memset(pointerTo<char>(FileEnd), 0, Zeroes - FileEnd);
  }
  return End <= Zeroes ||
         systemCall(SYS_mmap, Zeroes, End - Zeroes, protectionOf(S),
                    MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS, -1, 0) >= 0;
}

} // namespace

const Elf64_Phdr *Segments::find(uint32_t Type) const {
  for (const Elf64_Phdr &S : *this)
    if (S.p_type == Type)
      return &S;
  return nullptr;
}

uint64_t Segments::limit() const {
  uint64_t Limit = 0;
  for (const Elf64_Phdr &S : *this)
    if (S.p_type == PT_LOAD)
      Limit = larger(Limit, S.p_vaddr + S.p_memsz);
  return roundUp(Limit, PageSize);
}

ElfFile::ElfFile(const char *Path) : File(Path, O_RDONLY) {
  struct stat Status{};
  if (!File || systemCall(SYS_fstat, File.get(), &Status) != 0 ||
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
  Segments Found{pointerTo<Elf64_Phdr>(Contents + header().e_phoff),
                 header().e_phnum};
  for (const Elf64_Phdr &S : Found)
    if (S.p_type == PT_LOAD && S.p_filesz && !Holds(S.p_offset, S.p_filesz))
      return;
  Table = Found;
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
  for (const Elf64_Phdr &S : Table)
    if (S.p_type == PT_LOAD && !mapSegment(S, Bias, File.get()))
      return false;
  return true;
}

} // namespace footfall::audit
