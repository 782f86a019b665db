// Asks for huge pages under large allocations. Reading a large profile
// otherwise spends a third of its time in page faults, where the kernel gives
// huge pages only on request. glibc can ask by itself, but only if it is told
// so in the environment, before the process starts.
//
// The linker sends the command's calls to operator new here, with --wrap.

#include <cstdint>
#include <new>
#include <sys/mman.h>

namespace footfall::cli {

void *realNew(size_t Size) asm("__real__Znwm");
void *wrappedNew(size_t Size) asm("__wrap__Znwm");
void *
realAlignedNew(size_t Size,
               std::align_val_t Alignment) asm("__real__ZnwmSt11align_val_t");
void *wrappedAlignedNew(size_t Size, std::align_val_t Alignment) asm(
    "__wrap__ZnwmSt11align_val_t");

static void *adviseHugePages(void *Block, size_t Size) {
  constexpr size_t HugePage = 2 << 20;
  // A smaller block may not hold a whole aligned page.
  if (Size < 2 * HugePage)
    return Block;
  size_t Skipped = -reinterpret_cast<uintptr_t>(Block) % HugePage;
  // A kernel that refuses gives ordinary pages.
  madvise(static_cast<char *>(Block) + Skipped,
          (Size - Skipped) / HugePage * HugePage, MADV_HUGEPAGE);
  return Block;
}

void *wrappedNew(size_t Size) { return adviseHugePages(realNew(Size), Size); }

void *wrappedAlignedNew(size_t Size, std::align_val_t Alignment) {
  return adviseHugePages(realAlignedNew(Size, Alignment), Size);
}

} // namespace footfall::cli
