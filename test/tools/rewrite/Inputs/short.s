# Functions with no room for a jump, and no gap after them.

        .include "function.inc"

begin roomy
        .rept   8
        inc     %rdi
        .endr
        mov     %edi, %eax
        ret
end roomy

begin three_bytes
        mov     %edi, %eax
        ret
end three_bytes

begin one_byte
        ret
end one_byte

begin last
        lea     1000(%rdi), %eax
        ret
end last
