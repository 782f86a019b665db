// Features, the thread pointer, and the forms of a few instructions.

#include "x86_64/Processor.h"
#include "system/Strings.h"

#include "footfall/abi/TimelineABI.h"

#include <asm/prctl.h>
#include <cpuid.h>

namespace footfall::rt {

bool claimsInvariantTsc() {
  constexpr unsigned PowerManagement = 0x80000007, Invariant = 1 << 8;
  unsigned A = 0, B = 0, C = 0, D = 0;
  return __get_cpuid(PowerManagement, &A, &B, &C, &D) && (D & Invariant);
}

void evictFromCaches(const void *Start, uint64_t Size) {
  constexpr uint64_t CacheLine = 64;
  static enum : uint8_t { Unknown, Yes, No } CanEvict;
  if (unsigned A = 0, B = 0, C = 0, D = 0; CanEvict == Unknown)
    CanEvict = __get_cpuid_count(7, 0, &A, &B, &C, &D) && (B & bit_CLFLUSHOPT)
                   ? Yes
                   : No;
  for (uint64_t At = 0; CanEvict == Yes && At < Size; At += CacheLine)
    asm volatile("clflushopt %0" : : "m"(static_cast<const char *>(Start)[At]));
}

/// This sequence does nothing on a real processor.
bool isUnderValgrind() {
  constexpr uint64_t RunningOnValgrind = 0x1001;
  uint64_t Question[6] = {RunningOnValgrind}, Answer = 0;
  asm volatile("rol $3, %%rdi; rol $13, %%rdi; rol $61, %%rdi; rol $51, %%rdi\n"
               "xchg %%rbx, %%rbx"
               : "+d"(Answer)
               : "a"(Question)
               : "cc", "memory");
  return Answer;
}

bool isUnderHypervisor() {
  constexpr unsigned Present = 1U << 31;
  unsigned A = 0, B = 0, C = 0, D = 0;
  return __get_cpuid(1, &A, &B, &C, &D) && (C & Present);
}

uint64_t readThreadPointer() {
  uint64_t Pointer = 0;
  systemCall(SYS_arch_prctl, ARCH_GET_FS, &Pointer);
  return Pointer;
}

bool setThreadPointer(uint64_t Pointer) {
  return systemCall(SYS_arch_prctl, ARCH_SET_FS, Pointer) == 0;
}

void useBlankControlBlock(char *Block) {
  // Its first word is its own address.
  *reinterpret_cast<char **>(Block) = Block;
  setThreadPointer(addressOf(Block));
}

int64_t offsetOfCursor() {
  int64_t Offset = 0;
  asm("movq " FOOTFALL_CURSOR "@GOTTPOFF(%%rip), %0" : "=r"(Offset));
  return Offset;
}

bool isSignalReturn(uint64_t ReturnAddress) {
  // mov $SYS_rt_sigreturn, %rax; syscall
  return Slice(pointerTo<char>(ReturnAddress), CodeAfterReturnAddress) ==
         Slice("\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05", CodeAfterReturnAddress);
}

bool followsCall(uint64_t ReturnAddress) {
  const auto *Code = pointerTo<uint8_t>(ReturnAddress);
  constexpr uint8_t DirectCall = 0xe8, Group5 = 0xff, IndirectCall = 2;
  if (Code[-5] == DirectCall)
    return true;
  constexpr int IndirectLengths[] = {2, 3, 4, 6, 7};
  for (int Length : IndirectLengths)
    if (Code[-Length] == Group5 && (Code[1 - Length] >> 3 & 7) == IndirectCall)
      return true;
  return false;
}

[[gnu::naked]] void timedProbe() {
  asm(".rept 4\n" FOOTFALL_TIMED_IN_LINE ".endr\nret");
}
[[gnu::naked]] void sharedProbe() {
  asm(".rept 4\n" FOOTFALL_SHARED_IN_LINE ".endr\nret");
}

} // namespace footfall::rt
