// What the runtime asks of the processor, and knows of its machine code.

#ifndef FOOTFALL_RUNTIME_X86_64_PROCESSOR_H
#define FOOTFALL_RUNTIME_X86_64_PROCESSOR_H

#include <stdint.h>

namespace footfall::rt {

/// Whether the time-stamp counter runs at one rate, on every core alike.
bool claimsInvariantTsc();

/// Does nothing on a processor that has no quick way to.
void evictFromCaches(const void *Start, uint64_t Size);

bool isUnderValgrind();
bool isUnderHypervisor();

/// Zero before there is thread-local storage.
uint64_t readThreadPointer();
bool setThreadPointer(uint64_t Pointer);
/// Makes zeroed memory the calling thread's control block.
void useBlankControlBlock(char *Block);
/// From the thread pointer. It is negative.
int64_t offsetOfCursor();

/// These two read up to so many bytes on each side of a return address.
constexpr uint64_t CodeBeforeReturnAddress = 8, CodeAfterReturnAddress = 9;
bool isSignalReturn(uint64_t ReturnAddress);
bool followsCall(uint64_t ReturnAddress);

/// For measuring what an event costs. The call and return are a small part of
/// so many events.
constexpr uint64_t EventsInProbe = 4;
void timedProbe();
void sharedProbe();
inline void callProbe(void (*Probe)()) {
  asm volatile("call *%0"
               :
               : "r"(Probe)
               : "rax", "rdx", "r8", "r9", "r10", "r11", "cc", "memory");
}

} // namespace footfall::rt

#endif
