// Probes keep the program's vector registers by never using any. The C library
// and zstd make no such promise: one vzeroupper clears half of an argument.

#include "system/System.h"

#include <cpuid.h>

namespace footfall::rt {
namespace {

/// x87, SSE, AVX, AVX-512 and APX. Protection keys and AMX's tiles are not
/// touched by anything that the runtime calls.
constexpr uint32_t Components = 0xe7 | 1 << 19;
constexpr uint32_t LegacySize = 512, HeaderSize = 64;

/// Of the area for xsave, or LegacySize on a processor without it.
uint32_t areaSize() {
  // Relaxed: every thread finds the same size.
  static uint32_t Known;
  if (uint32_t Size = __atomic_load_n(&Known, __ATOMIC_RELAXED))
    return Size;
  constexpr unsigned StateLeaf = 0xd;
  unsigned A = 0, B = 0, C = 0, D = 0;
  uint32_t Size = LegacySize;
  __cpuid(1, A, B, C, D);
  if (C & bit_OSXSAVE) {
    uint32_t Enabled = 0;
    asm("xgetbv" : "=a"(Enabled), "=d"(D) : "c"(0));
    Size += HeaderSize;
    for (unsigned Bit = 2; Bit != 32; ++Bit)
      if ((Enabled & Components) >> Bit & 1) {
        __cpuid_count(StateLeaf, Bit, A, B, C, D);
        Size = larger(Size, A + B);
      }
  }
  __atomic_store_n(&Known, Size, __ATOMIC_RELAXED);
  return Size;
}

} // namespace

extern "C" void footfallCallOnStack(void *Argument, void (*Function)(void *),
                                    char *StackTop);

void callKeepingVectors(void (*Function)(void *), void *Argument,
                        char *StackTop) {
  constexpr uint64_t AreaAlignment = 64;
  uint64_t Size = areaSize(), Room = roundUp(Size + AreaAlignment, 16);
  char *Place =
      StackTop ? StackTop -= Room : static_cast<char *>(__builtin_alloca(Room));
  char *Area = pointerTo<char>(roundUp(addressOf(Place), AreaAlignment));
  if (Size == LegacySize) {
    asm volatile("fxsave64 (%0)" : : "r"(Area) : "memory");
  } else {
    __builtin_memset(Area + LegacySize, 0, HeaderSize);
    asm volatile("xsave64 (%0)"
                 :
                 : "r"(Area), "a"(Components), "d"(0)
                 : "memory");
  }
  StackTop ? footfallCallOnStack(Argument, Function, StackTop)
           : Function(Argument);
  if (Size == LegacySize)
    asm volatile("fxrstor64 (%0)" : : "r"(Area) : "memory");
  else
    asm volatile("xrstor64 (%0)"
                 :
                 : "r"(Area), "a"(Components), "d"(0)
                 : "memory");
}

} // namespace footfall::rt
