// The entries of the functions that Confinement.cpp and Clone.cpp take
// over from the C library. They are weak, for a static program that has its own.

#include "x86_64/Assembly.inc"

#include <asm/unistd.h>

// From <linux/sched.h>, which the assembler cannot read.
#define CLONE_VM 0x100
#define CLONE_SETTLS 0x80000

.macro begin_weak name
  .weak \name
  .type \name, @function
  .p2align 4
\name:
  .cfi_startproc
  _CET_ENDBR
.endm

  .text

.macro confining name, number
begin_weak \name
  mov $\number, %r9d
  jmp footfallConfine
finish \name
.endm

  confining prctl, __NR_prctl
  confining mlockall, __NR_mlockall
  confining unshare, __NR_unshare
  confining setns, __NR_setns

begin_weak clone
  jmp footfallClone
finish clone

// Like the library's, it has no frame: the call may return twice, or on another
// stack.
begin_weak syscall
  mov %rdi, %rax
  mov %rsi, %rdi
  mov %rdx, %rsi
  mov %rcx, %rdx
  mov %r8, %r10
  mov %r9, %r8
.irp number, __NR_prctl, __NR_seccomp, __NR_mlockall, __NR_unshare, __NR_setns
  cmp $\number, %eax
  je 1f
.endr
  // A clone with memory of its own, and no new stack, can have frames.
  cmp $__NR_clone, %eax
  jne 4f
  mov %edi, %ecx
  and $(CLONE_VM | CLONE_SETTLS), %ecx
  or %rsi, %rcx
  jz 1f
4:
  mov 8(%rsp), %r9
.irp number, __NR_fork, __NR_clone, __NR_clone3
  cmp $\number, %eax
  je 3f
.endr
  syscall
  cmp $-4095, %rax
  jae 2f
  ret
3:
  syscall
  test %rax, %rax
  jz footfallInNewTask
2:
  mov %rax, %rdi
  jmp footfallSetErrno
1:
  mov %r10, %rcx
  mov %eax, %r9d
  jmp footfallConfine
finish syscall

  .section .note.GNU-stack, "", @progbits
