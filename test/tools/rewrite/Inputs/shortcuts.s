# Functions that leave their shortcuts in the middle of something.

        .include "function.inc"

# The way to the call starts with the flags in use.
begin sign_or_call
        push    %rbx
        .cfi_adjust_cfa_offset 8
        xor     %ebx, %ebx
        test    %edi, %edi
        jns     1f
        dec     %ebx
        jmp     2f
1:      je      2f
        setg    %bl
        call    rare
2:      mov     %ebx, %eax
        pop     %rbx
        .cfi_adjust_cfa_offset -8
        ret
end sign_or_call

# Returns the direction flag, as it was where the paths part.
begin backwards
        xor     %eax, %eax
        test    %edi, %edi
        jz      2f
        std
        jmp     1f
1:      pushf
        .cfi_adjust_cfa_offset 8
        cld
        call    rare
        pop     %rax
        .cfi_adjust_cfa_offset -8
        shr     $10, %eax
        and     $1, %eax
2:      ret
end backwards

# Adds up 1 to n in the registers that probes like best, with a call at each
# hundred.
begin loops_then_calls
        xor     %r10d, %r10d
        xor     %r11d, %r11d
1:      add     %rdi, %r10
        inc     %r11
        cmp     $100, %r11
        jne     2f
        push    %r10
        .cfi_adjust_cfa_offset 8
        push    %rdi
        .cfi_adjust_cfa_offset 8
        push    %rdi
        .cfi_adjust_cfa_offset 8
        call    rare
        pop     %rdi
        .cfi_adjust_cfa_offset -8
        pop     %rdi
        .cfi_adjust_cfa_offset -8
        pop     %r10
        .cfi_adjust_cfa_offset -8
        xor     %r11d, %r11d
2:      dec     %rdi
        jnz     1b
        mov     %r10, %rax
        ret
end loops_then_calls

# A leaf that returns twice. Its caller has to leave the other registers alone.
begin save
        mov     (%rsp), %rax
        mov     %rax, (%rdi)
        mov     %rsp, 8(%rdi)
        mov     %rbp, 16(%rdi)
        xor     %eax, %eax
        ret
end save

begin restore
        mov     8(%rdi), %rsp
        mov     16(%rdi), %rbp
        add     $8, %rsp
        mov     $1, %eax
        mov     (%rdi), %r11
        jmp     *%r11
end restore
