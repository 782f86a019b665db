// What --footfall-heap links in. In an executable, the note has the runtime record
// the heap from its start, and a library has only the constructor. With WRAPS_C,
// and WRAPS_CXX too, it has what the linker's --wrap needs for those functions. A
// program's own wrapper comes first.

#include "x86_64/Assembly.inc"

  .section .init_array.00001, "aw"
  .p2align 3
  .quad __footfall_record_heap_v2

  .section .note.footfall.heap, "a", @note
  .balign 4
  .long 2f - 1f, 4, 0
1:
  .asciz "__footfall_record_heap_v2"
2:
  .balign 4
#ifndef WRAPS_C
  .long 0
#else
  .long link - .

.macro wrap name
  .text
  .weak __wrap_\name
  .hidden __wrap_\name
  .type __wrap_\name, @function
__wrap_\name:
2:
  .cfi_startproc
  _CET_ENDBR
  jmp *1f(%rip)
finish __wrap_\name
  .data
1:
  .quad __real_\name, __wrap_\name, 2b
.endm

  // An abi::HeapLink.
  .data
  .p2align 3
  .weak __start_footfall_units_v2, __stop_footfall_units_v2
  .hidden __start_footfall_units_v2, __stop_footfall_units_v2
link:
  .quad __start_footfall_units_v2, __stop_footfall_units_v2, words, end
words:
#define FOOTFALL_HEAP_C(Name, Shape) wrap Name
#ifdef WRAPS_CXX
#define FOOTFALL_HEAP_CXX(Name, Shape) wrap Name
#endif
#define FOOTFALL_HEAP(Name, Shape)
#include "footfall/abi/Heap.def"
end:
#endif

  .section .note.GNU-stack, "", @progbits
