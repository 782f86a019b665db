// The ways from a probe into the runtime. They keep every register but %r11 and
// the flags, and assume nothing about the stack's alignment. The code behind
// them uses no vector register. ProbeABI.h gives their arguments.

#include "Assembly.inc"
#include "MissCache.h"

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
