// What --footfall-heap links in: a constructor that has the runtime record the
// heap. With WRAPS_C, and WRAPS_CXX too, it has what the linker's --wrap needs for
// those functions. A program's own wrapper comes first.

#include "x86_64/Assembly.inc"

  .section .init_array.00001, "aw"
  .p2align 3
#ifndef WRAPS_C
  .quad __footfall_record_heap_v2
#else
  .quad construct

  .text
construct:
  _CET_ENDBR
  lea link(%rip), %rdi
  jmp *__footfall_record_wrapped_heap_v2@GOTPCREL(%rip)

.macro wrap name
  .text
  .weak __wrap_\name
  .hidden __wrap_\name
  .type __wrap_\name, @function
__wrap_\name:
  .cfi_startproc
  _CET_ENDBR
  jmp *1f(%rip)
finish __wrap_\name
  .data
1:
  .quad __real_\name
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
