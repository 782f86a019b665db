# Returns its argument, or 5 for zero.

        .include "function.inc"

begin split_cold
        nop
        .cfi_def_cfa_offset 16
.Lzero: mov     $5, %edi
        jmp     .Lback
end split_cold

begin split
        push    %rbx
        .cfi_def_cfa_offset 16
        test    %edi, %edi
        je      .Lzero
.Lback: mov     %edi, %eax
        pop     %rbx
        .cfi_def_cfa_offset 8
        ret
end split
