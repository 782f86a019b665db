// The agent for 32-bit programs, which only declines. Their loader would
// complain on standard error about the 64-bit one.

        .text
        .globl  la_version
        .type   la_version, @function
la_version:
        xorl    %eax, %eax
        ret
        .size   la_version, . - la_version

        .section .note.GNU-stack, "", @progbits
