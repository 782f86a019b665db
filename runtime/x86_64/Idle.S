// The runtime for a program without a C library. It records nothing, and gives
// the probes just enough to run: a cursor, and one node for every function.

// Room for abi::MaxCounters below the node and abi::MaxSlots above it.
#define COUNTER_BYTES (8 * 65536)
#define NODE_BYTES (64 + 16 * 65536)
// For the program's thread-local storage, and the control block above it.
#define STORAGE_BYTES (1024 * 1024)
#define CONTROL_BYTES 4096
// At least those of abi::ThreadWords.
#define THREAD_WORDS_BYTES 256
#define ARCH_SET_FS 0x1002
#define ARCH_GET_FS 0x1003

#include "x86_64/NodeOffsets.h"

#include <asm/unistd.h>

  .text

// The node stays all zeroes but for its counts. Every key misses, so
// every entry and every indirect call comes here.
  .globl __footfall_enter_v2, __footfall_dispatch_v2
  .globl __footfall_call_through_v2
  .globl __footfall_find_v2, __footfall_rehome_v2, __footfall_tally_v2
.irp node, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15
  .globl __footfall_call_\node\()_v2
__footfall_call_\node\()_v2:
.endr
__footfall_call_through_v2:
__footfall_find_v2:
__footfall_rehome_v2:
__footfall_tally_v2:
__footfall_enter_v2:
__footfall_dispatch_v2:
  lea node(%rip), %r11
  ret

  .globl __footfall_register_v2, __footfall_notify_v2
  .globl __footfall_timed_v2, __footfall_shared_v2, __footfall_depart_v2
  .globl __footfall_record_v2, __footfall_scanned_v2
__footfall_scanned_v2:
__footfall_record_v2:
__footfall_register_v2:
__footfall_notify_v2:
__footfall_timed_v2:
__footfall_shared_v2:
__footfall_depart_v2:
  ret

// The program's entry point. The wrapper defines __footfall_program_entry as the
// one that it would have had, unless that is _start. %rsp and %rdx are that
// function's arguments.
  .weak __footfall_program_entry, _start
  .globl __footfall_idle_entry
__footfall_idle_entry:
  lea node(%rip), %r8

  // A dynamic loader, if there is one, has set up thread-local storage.
  mov $ARCH_GET_FS, %edi
  lea control(%rip), %rsi
  mov $__NR_arch_prctl, %eax
  syscall
  cmpq $0, (%rsi)
  jne 2f
  mov %rsi, (%rsi)
  mov $ARCH_SET_FS, %edi
  mov $__NR_arch_prctl, %eax
  syscall
2:
  mov __footfall_cursor_v2@GOTTPOFF(%rip), %rax
  mov %r8, %fs:(%rax)
  mov %r8, %fs:WORDS_NODE_TABLE(%rax)
  mov __footfall_program_entry@GOTPCREL(%rip), %rax
  test %rax, %rax
  cmovz _start@GOTPCREL(%rip), %rax
  jmp *%rax

  .section .tbss, "awT", @nobits
  .p2align 3
  .globl __footfall_cursor_v2
  .type __footfall_cursor_v2, @object
  .size __footfall_cursor_v2, THREAD_WORDS_BYTES
__footfall_cursor_v2:
  .zero THREAD_WORDS_BYTES

  .globl __footfall_ring_v2
  .type __footfall_ring_v2, @object
  .size __footfall_ring_v2, 16
__footfall_ring_v2:
  .zero 16

  .bss
  .p2align 6
  .zero COUNTER_BYTES
node:
  .zero NODE_BYTES + STORAGE_BYTES
control:
  .zero CONTROL_BYTES

  .section .note.GNU-stack, "", @progbits
