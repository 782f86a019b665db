// The macros that the runtime's assembly files share.

#include <cet.h>

.macro save reg
  push \reg
  .cfi_adjust_cfa_offset 8
.endm

.macro restore reg
  pop \reg
  .cfi_adjust_cfa_offset -8
.endm

// Calls Function(%r11, %r10, %rax), and returns its result in %r11.
.macro call_and_return function
  save %rbp
  .cfi_rel_offset %rbp, 0
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  push %rax
  push %rcx
  push %rdx
  push %rsi
  push %rdi
  push %r8
  push %r9
  push %r10
  and $-16, %rsp
  mov %r11, %rdi
  mov %r10, %rsi
  mov %rax, %rdx
  call \function
  mov %rax, %r11
  lea -64(%rbp), %rsp
  pop %r10
  pop %r9
  pop %r8
  pop %rdi
  pop %rsi
  pop %rdx
  pop %rcx
  pop %rax
  pop %rbp
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
  ret
.endm

// For the helpers whose time is the calling probe's. See isInProbeHelper.
.macro helpers_section
  .section footfall_helpers, "ax", @progbits
.endm

.macro begin name
  .globl \name
  .type \name, @function
  .p2align 4
\name:
  .cfi_startproc
  _CET_ENDBR
.endm

.macro finish name
  .cfi_endproc
  .size \name, . - \name
.endm
