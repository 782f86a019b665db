// The wrappers link this into the programs that a build system runs while it
// configures. The runtime writes no profile where it finds the symbol.

  .section .rodata
  .globl __footfall_configure_check
  .type __footfall_configure_check, @object
  .size __footfall_configure_check, 1
__footfall_configure_check:
  .byte 1

  .section .note.GNU-stack, "", @progbits
