// The timeline's fast path: claim a place in the thread's ring, and fill it.
// TimelineABI.h gives the arguments, and Streams.cpp has the reasons.

#include "Assembly.inc"
#include "Streams.h"

.macro event name, reads_clock, uses_cursor
  .p2align 6
begin \name
  save %rax
  save %rcx
  save %rdx
  save %rsi
.if \uses_cursor
  save %r11
  mov __footfall_cursor_v1@GOTTPOFF(%rip), %r11
  mov %fs:(%r11), %r11
  mov 40(%rsp), %rax
  add 3(%rax), %r11d
.endif
  // The second word of the event: the caller's stack pointer, and the slot.
  lea 40 + 8 * \uses_cursor(%rsp), %eax
  and $-2, %eax
  shl $32, %rax
  mov %r11d, %r11d
  or %rax, %r11
  mov FootfallRing@GOTTPOFF(%rip), %rcx
  mov %fs:(%rcx), %rcx
  mov FootfallMissCache + MISS_CACHE_EPOCH(%rip), %eax
  test %rcx, %rcx
  jz 1f
  cmp %eax, RING_EPOCH(%rcx)
  jne 1f

  mov $16, %esi
  xadd %rsi, RING_HEAD(%rcx)
  cmp RING_LIMIT(%rcx), %rsi
  jae 2f
  xor %eax, %eax
  test %rsi, RING_SIZE(%rcx)
  setnz %al
  shl $32, %rax
  or %rax, %r11
  and RING_MASK(%rcx), %rsi
.if \reads_clock
  rdtsc
  mov %eax, RING_EVENTS(%rcx,%rsi)
  mov %edx, RING_EVENTS + 4(%rcx,%rsi)
.else
  movq $0, RING_EVENTS(%rcx,%rsi)
.endif
  mov %r11, RING_EVENTS + 8(%rcx,%rsi)
3:
.if \uses_cursor
  restore %r11
.endif
  restore %rsi
  restore %rdx
  restore %rcx
  restore %rax
  ret
  .cfi_def_cfa_offset 40 + 8 * \uses_cursor

1:
  // The top bit says that recording is off.
  test %eax, %eax
  js 3b
  xor %ecx, %ecx
2:
  save %r10
  mov %rcx, %r10
  mov %rsi, %rax
  call .Lrecord_slowly
  restore %r10
  jmp 3b
finish \name
.endm

  .text

  event __footfall_timed_v1, 1, 0
  event __footfall_shared_v1, 0, 0
  event __footfall_timed_at_cursor_v1, 1, 1
  event __footfall_shared_at_cursor_v1, 0, 1

.Lrecord_slowly:
  .cfi_startproc
  call_and_return footfallRecordSlowly
  .cfi_endproc

begin __footfall_depart_v1
  call_and_return footfallDepart
finish __footfall_depart_v1

  .section .note.GNU-stack, "", @progbits
