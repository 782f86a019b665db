# A function whose bytes are not instructions.

        .text
        .globl  unmovable
        .type   unmovable, @function
unmovable:
        .cfi_startproc
        .fill   16, 1, 0x06
        ret
        .cfi_endproc
        .size   unmovable, . - unmovable

        .section .note.GNU-stack, "", @progbits
