// The ways from a probe into the runtime. They keep every register but their
// results and the flags, and assume nothing about the stack's alignment. The code
// behind them uses no vector register. ProbeABI.h gives their arguments.

#include "x86_64/Assembly.inc"
#include "x86_64/NodeOffsets.h"

  helpers_section

// As Bookkeeping does. The first leaves the cursor in its second register.
.macro begin_bookkeeping offset, cursor, low_half
  mov __footfall_cursor_v2@GOTTPOFF(%rip), \offset
  mov %fs:(\offset), \cursor
  mov \low_half, %fs:WORDS_BUSY_AT(\offset)
.endm

.macro end_bookkeeping offset
  mov __footfall_cursor_v2@GOTTPOFF(%rip), \offset
  movl $0, %fs:WORDS_BUSY_AT(\offset)
.endm

// Returns the node in %r11, if a lease can be renewed at once or a callback has
// been here before. Those functions keep the other registers, and need no aligned
// stack.
.macro return_quickly
  save %rax
  save %rdx
  save %rdi
  save %rsi
  begin_bookkeeping %rax, %rdx, %edx
  save %r11
  mov %r11, %rdi
  mov %r10, %rsi
  add (%rdx), %rdx
  cmpq $LEASE_MARK, (%rdx)
  jne 1f
  sub $LEASE_KEY, %rdx
  call footfallRenew
  jmp 2f
1:
  call footfallCallBack
2:
  restore %r11
  end_bookkeeping %rdx
  restore %rsi
  restore %rdi
  restore %rdx
  test %rax, %rax
  jz 3f
  mov %rax, %r11
  restore %rax
  ret
3:
  .cfi_def_cfa_offset 16
  restore %rax
.endm

.irp node, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15
begin __footfall_call_\node\()_v2
  movzbl %al, %eax
  add %eax, %eax
  lea NODE_SLOTS(%\node,%rax,8), %r11
  incq SLOT_COUNT(%r11)
  mov __footfall_cursor_v2@GOTTPOFF(%rip), %rax
  mov %r11, %fs:(%rax)
  ret
finish __footfall_call_\node\()_v2
.endr

begin __footfall_call_through_v2
  save %rax
  call __footfall_dispatch_v2
  add $NODE_SLOTS, %r11
  incq SLOT_COUNT(%r11)
  mov __footfall_cursor_v2@GOTTPOFF(%rip), %rax
  mov %r11, %fs:(%rax)
  restore %rax
  ret
finish __footfall_call_through_v2

// A call site with several targets comes here often, so look in its table first.
begin __footfall_dispatch_v2
  save %rax
  save %r11
  add (%r11), %r11
  mov %r10d, %eax
  shr $TABLE_SHIFT, %eax
  and TABLE_MASK(%r11), %ax
  movzwl %ax, %eax
  movslq TABLE_ENTRIES(%r11,%rax,4), %rax
  cmp %r10, (%r11,%rax)
  jne 1f
  lea -NODE_KEY(%r11,%rax), %r11
  restore %rax
  restore %rax
  ret
1:
  // Not .cfi_restore_state, which the assembler's running offset does not follow.
  .cfi_def_cfa_offset 24
  restore %r11
  restore %rax
  call_and_return footfallDispatch
finish __footfall_dispatch_v2

begin __footfall_find_v2
  call_and_return footfallFind
finish __footfall_find_v2

begin __footfall_rehome_v2
  call_and_return footfallRehome
finish __footfall_rehome_v2

begin __footfall_tally_v2
  save %rax
  mov %fs:0, %rax
  cmp %rax, NODE_KEY(%r11)
  jne 2f
1:
  add %r10, %r11
  incq SLOT_COUNT(%r11)
  mov __footfall_cursor_v2@GOTTPOFF(%rip), %rax
  mov %r11, %fs:WORDS_LAST_CALL(%rax)
  restore %rax
  ret
2:
  .cfi_def_cfa_offset 16
  call __footfall_rehome_v2
  jmp 1b
finish __footfall_tally_v2

// The helpers of rewritten code, whose three arguments are on the stack.
.macro helper name, target, is_bookkeeping
begin __footfall_\name\()_v2
  save %r11
  save %r10
.if \is_bookkeeping
  begin_bookkeeping %r11, %r10, %r10d
.endif
  save %rax
  mov 32(%rsp), %r11
  mov 40(%rsp), %r10
  mov 48(%rsp), %rax
  call \target
  mov %r11, 32(%rsp)
  restore %rax
.if \is_bookkeeping
  end_bookkeeping %r11
.endif
  restore %r10
  restore %r11
  ret
finish __footfall_\name\()_v2
.endm

.macro slow_helper name, function, is_bookkeeping
  helper \name, .Lcall_\name, \is_bookkeeping
.Lcall_\name:
  .cfi_startproc
  call_and_return \function
  .cfi_endproc
.endm

  helper aim, __footfall_dispatch_v2, 0

  // The time of the rest is not a probe's.
  .text

  slow_helper redirect, footfallRedirect, 1
  slow_helper keep, footfallKeep, 1
  slow_helper resume, footfallResume, 1
  slow_helper leave, footfallLeave, 1
  slow_helper hand_over, footfallHandOver, 1
  slow_helper copy, footfallCopy, 1
  // These may run before there is thread-local storage.
  slow_helper before_call, footfallBeforeCall, 0
  slow_helper after_call, footfallAfterCall, 0
  slow_helper load, __footfall_register_v2, 0

begin __footfall_enter_v2
  return_quickly
  call_and_return footfallEnter
finish __footfall_enter_v2

  helper arrive, .Lcall_arrive, 0
.Lcall_arrive:
  .cfi_startproc
  return_quickly
  call_and_return footfallArrive
  .cfi_endproc

// Calls %rsi(%rdi) on the stack at %rdx.
  .hidden footfallCallOnStack
begin footfallCallOnStack
  save %rbp
  .cfi_rel_offset %rbp, 0
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  mov %rdx, %rsp
  call *%rsi
  leave
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
  ret
finish footfallCallOnStack

  .section .note.GNU-stack, "", @progbits
