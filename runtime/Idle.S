// The runtime for a program without a C library. It records nothing, and gives
// the probes just enough to run: a cursor, and one node for every function.

// Room for abi::MaxCounters below the node and abi::MaxSlots above it.
#define COUNTER_BYTES (8 * 65536)
#define NODE_BYTES (64 + 16 * 65536)
// For the program's thread-local storage, and the control block above it.
#define STORAGE_BYTES (1024 * 1024)
#define CONTROL_BYTES 4096
#define ARCH_SET_FS 0x1002
#define ARCH_GET_FS 0x1003

#include <asm/unistd.h>

  .text

// Every key misses, so every entry and every indirect call comes here.
  .globl __footfall_enter_v1, __footfall_dispatch_v1
  .globl __footfall_enter_once_v1, __footfall_call_through_v1
.irp node, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15
  .globl __footfall_call_\node\()_v1
__footfall_call_\node\()_v1:
.endr
__footfall_call_through_v1:
__footfall_enter_v1:
__footfall_dispatch_v1:
  lea node(%rip), %r11
  ret

__footfall_enter_once_v1:
  lea node(%rip), %r11
  mov %r11, %rax
  ret

  .globl __footfall_register_v1, __footfall_notify_v1
  .globl __footfall_timed_v1, __footfall_shared_v1, __footfall_depart_v1
  .globl __footfall_record_v1
__footfall_record_v1:
__footfall_register_v1:
__footfall_notify_v1:
__footfall_timed_v1:
__footfall_shared_v1:
__footfall_depart_v1:
  ret

// The program's entry point. The wrapper defines __footfall_program_entry as the
// one that it would have had, unless that is _start. %rsp and %rdx are that
// function's arguments.
  .weak __footfall_program_entry, _start
  .globl __footfall_idle_entry
__footfall_idle_entry:
  lea node(%rip), %r8
  lea unused(%rip), %r9
  xor %eax, %eax
1:
  mov %r9, (%r8,%rax)
  add $16, %eax
  cmp $NODE_BYTES, %eax
  jb 1b
  movq $-1, 16(%r9)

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
  mov __footfall_cursor_v1@GOTTPOFF(%rip), %rax
  mov %r8, %fs:(%rax)
  mov __footfall_program_entry@GOTPCREL(%rip), %rax
  test %rax, %rax
  cmovz _start@GOTPCREL(%rip), %rax
  jmp *%rax

  .section .tbss, "awT", @nobits
  .p2align 3
  .globl __footfall_cursor_v1
  .type __footfall_cursor_v1, @object
  .size __footfall_cursor_v1, 8
__footfall_cursor_v1:
  .zero 8

  .globl __footfall_ring_v1
  .type __footfall_ring_v1, @object
  .size __footfall_ring_v1, 16
__footfall_ring_v1:
  .zero 16

  .bss
  .p2align 6
unused:
  .zero 64 + COUNTER_BYTES
node:
  .zero NODE_BYTES + STORAGE_BYTES
control:
  .zero CONTROL_BYTES

  .section .note.GNU-stack, "", @progbits
