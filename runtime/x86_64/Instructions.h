// The instructions that C++ has no words for, and that have to be in line.

#ifndef FOOTFALL_RUNTIME_X86_64_INSTRUCTIONS_H
#define FOOTFALL_RUNTIME_X86_64_INSTRUCTIONS_H

#include <stdint.h>
#include <sys/syscall.h>

namespace footfall::rt {

/// Takes six arguments.
inline long rawSystemCall(long Number, const long *Arguments) {
  register long R10 asm("r10") = Arguments[3];
  register long R8 asm("r8") = Arguments[4];
  register long R9 asm("r9") = Arguments[5];
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(Arguments[0]), "S"(Arguments[1]), "d"(Arguments[2]),
                 "r"(R10), "r"(R8), "r"(R9)
               : "rcx", "r11", "memory");
  return Number;
}

inline long rawCloneAndCall(long Flags, char *StackTop, void (*Function)()) {
  long Result = SYS_clone;
  register void (*Body)() asm("r9") = Function;
  asm volatile("syscall\n"
               "test %%eax, %%eax\n"
               "jnz 1f\n"
               ".cfi_remember_state\n"
               ".cfi_undefined %%rip\n"
               "xor %%ebp, %%ebp\n"
               "call *%%r9\n"
               "mov %[Exit], %%eax\n"
               "xor %%edi, %%edi\n"
               "syscall\n"
               ".cfi_restore_state\n"
               "1:"
               : "+a"(Result)
               : "D"(Flags), "S"(StackTop), "r"(Body), [Exit] "i"(SYS_exit)
               : "rcx", "r11", "cc", "memory");
  return Result;
}

/// High * 2^64 + Low, over \p By. The C library's helper may not be there.
inline uint64_t divide(uint64_t High, uint64_t Low, uint64_t By) {
  if (High >= By)
    return UINT64_MAX;
  asm("divq %2" : "+a"(Low), "+d"(High) : "r"(By) : "cc");
  return Low;
}

inline uint64_t readTsc() { return __builtin_ia32_rdtsc(); }

/// Returns the old value. No signal can split it, though another thread can.
inline uint64_t addAsOneInstruction(uint64_t &Word, uint64_t Amount) {
  asm volatile("xadd %0, %1" : "+r"(Amount), "+m"(Word) : : "cc", "memory");
  return Amount;
}

/// Of 16 aligned bytes. On failure, \p Old gets what is there.
inline bool replacePair(uint64_t (&Words)[2], uint64_t (&Old)[2],
                        const uint64_t (&New)[2]) {
  bool Replaced = false;
  asm volatile("lock cmpxchg16b %1"
               : "=@ccz"(Replaced), "+m"(Words), "+a"(Old[0]), "+d"(Old[1])
               : "b"(New[0]), "c"(New[1])
               : "memory");
  return Replaced;
}

} // namespace footfall::rt

#endif
