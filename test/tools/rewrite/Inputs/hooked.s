# Functions for a program to write over.

        .include "function.inc"

begin real
        endbr64
        .rept   8
        inc     %rdi
        .endr
        mov     %edi, %eax
        ret
end real

begin tiny
        mov     %edi, %eax
        ret
end tiny

begin tail
        .byte   0xe9
        .long   real - . - 4
end tail

begin padded
        .rept   5
        nop
        .endr
        lea     1(%rdi), %rax
        ret
end padded
