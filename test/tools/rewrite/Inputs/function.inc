# The lines around a function in assembly language.

        .macro  begin name
        .text
        .globl  \name
        .type   \name, @function
\name:
        .cfi_startproc
        .endm

        .macro  end name
        .cfi_endproc
        .size   \name, . - \name
        .endm

        .section .note.GNU-stack, "", @progbits
