// The timeline's fast path: claim a place in the thread's ring, and fill it.
// TimelineABI.h gives the arguments, and the same steps for use in line.
// Streams.cpp has the reasons.

#include "x86_64/Assembly.inc"
#include "timeline/Streams.h"

// %r10 is null, or the ring in which the position %r9 has been claimed.
.macro record_slowly depth
  lea \depth(%rsp), %r8d
  shl $32, %r8
  mov %r11d, %r11d
  or %r8, %r11
  xchg %rax, %r9
  call .Lrecord_slowly
  mov %r9, %rax
.endm

// It uses %r8 to %r11. The caller's stack pointer is \depth bytes above its own,
// and \return leaves.
.macro event reads_clock, depth, return
  mov __footfall_ring_v2@GOTTPOFF(%rip), %r10
  mov %fs:(%r10), %r10
  mov FootfallMissCache + MISS_CACHE_EPOCH(%rip), %r9d
  test %r10, %r10
  jz 1f
  cmp %r9d, RING_EPOCH(%r10)
  jne 1f

.if \reads_clock
  mov %rax, %r8
  mov %rdx, %r9
  rdtsc
  shl $32, %rdx
  or %rdx, %rax
  mov $16, %edx
  xadd %rdx, RING_HEAD(%r10)
  cmp RING_LIMIT(%r10), %rdx
  jae 4f
  // With no register to spare, the slot is joined to the stack word first.
  test %rdx, RING_SIZE(%r10)
  mov %r11d, %r11d
  jz 5f
  bts $32, %r11
5:
  and RING_MASK(%r10), %rdx
  mov %rax, RING_EVENTS(%r10,%rdx)
  lea \depth(%rsp), %eax
  shl $32, %rax
  or %r11, %rax
  mov %rax, RING_EVENTS + 8(%r10,%rdx)
  mov %r8, %rax
  mov %r9, %rdx
.else
  mov $16, %r9d
  xadd %r9, RING_HEAD(%r10)
  cmp RING_LIMIT(%r10), %r9
  jae 2f
  xor %r8d, %r8d
  test %r9, RING_SIZE(%r10)
  setnz %r8b
  lea \depth(%rsp,%r8), %r8d
  and RING_MASK(%r10), %r9
  movq $0, RING_EVENTS(%r10,%r9)
  mov %r11d, RING_EVENTS + 8(%r10,%r9)
  mov %r8d, RING_EVENTS + 12(%r10,%r9)
.endif
3:
  \return
  .cfi_def_cfa_offset \depth

.if \reads_clock
4:
  mov %r8, %rax
  xchg %r9, %rdx
  jmp 2f
.endif
1:
  // The top bit says that recording is off.
  test %r9d, %r9d
  js 3b
  xor %r10d, %r10d
2:
  record_slowly \depth
  jmp 3b
.endm

.macro compiled_event name, reads_clock
  .p2align 6
begin \name
  event \reads_clock, 8, ret
finish \name
.endm

.macro restore_and_return
  restore %r11
  restore %r10
  restore %r9
  restore %r8
  ret
.endm

// As RewrittenABI.h has it.
.macro rewritten_event name, reads_clock
  .p2align 6
begin \name
  save %r8
  save %r9
  save %r10
  save %r11
  mov __footfall_cursor_v2@GOTTPOFF(%rip), %r11
  mov %fs:(%r11), %r11
  mov 32(%rsp), %r10
  add 3(%r10), %r11d
  event \reads_clock, 40, restore_and_return
finish \name
.endm

  helpers_section

  compiled_event __footfall_timed_v2, 1
  compiled_event __footfall_shared_v2, 0
  rewritten_event __footfall_timed_at_cursor_v2, 1
  rewritten_event __footfall_shared_at_cursor_v2, 0

begin __footfall_record_v2
  cmp $16, %r9
  jne 1f
  cmpl $0, FootfallMissCache + MISS_CACHE_EPOCH(%rip)
  js 2f
  xor %r10d, %r10d
1:
  record_slowly 8
2:
  ret
finish __footfall_record_v2

.Lrecord_slowly:
  .cfi_startproc
  call_and_return footfallRecordSlowly
  .cfi_endproc

begin __footfall_depart_v2
  call_and_return footfallDepart
finish __footfall_depart_v2

  .section .note.GNU-stack, "", @progbits
