// The ways from a probe into the runtime. They keep every register but %r11 and
// the flags, and assume nothing about the stack's alignment. The code behind
// them uses no vector register. ProbeABI.h gives their arguments.

#include "MissCache.h"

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

  .text

begin __footfall_enter_v1
  call_and_return footfallEnter
finish __footfall_enter_v1

// A call site with several targets comes here often, so look in the cache first.
begin __footfall_dispatch_v1
  save %rax
  save %rcx
  lea (%r11,%r10,2), %eax
  imul $MISS_CACHE_MULTIPLIER, %eax, %eax
  shr $(32 - MISS_CACHE_BITS), %eax
  lea FootfallMissCache(%rip), %rcx
  mov (%rcx,%rax,8), %rax
  test %rax, %rax
  jz 1f
  cmp %r10, NODE_KEY(%rax)
  jne 1f
  mov NODE_PARENT_SLOT(%rax), %ecx
  add FootfallArenaBase(%rip), %rcx
  cmp %rcx, %r11
  jne 1f
  mov %rax, (%r11)
  mov %rax, %r11
  restore %rcx
  restore %rax
  ret
1:
  // Not .cfi_restore_state, which the assembler's running offset does not follow.
  .cfi_def_cfa_offset 24
  restore %rcx
  restore %rax
  call_and_return footfallDispatch
finish __footfall_dispatch_v1

  // The helpers of rewritten code, whose three arguments are on the stack.
.macro helper name, target
begin __footfall_\name\()_v1
  save %r11
  save %r10
  save %rax
  mov 32(%rsp), %r11
  mov 40(%rsp), %r10
  mov 48(%rsp), %rax
  call \target
  mov %r11, 32(%rsp)
  restore %rax
  restore %r10
  restore %r11
  ret
finish __footfall_\name\()_v1
.endm

.macro slow_helper name, function
  helper \name, .Lcall_\name
.Lcall_\name:
  .cfi_startproc
  call_and_return \function
  .cfi_endproc
.endm

  helper aim, __footfall_dispatch_v1
  slow_helper arrive, footfallArrive
  slow_helper resume, footfallResume
  slow_helper leave, footfallLeave
  slow_helper hand_over, footfallHandOver
  slow_helper before_call, footfallBeforeCall
  slow_helper after_call, footfallAfterCall
  slow_helper load, __footfall_register_v1

  .section .note.GNU-stack, "", @progbits
