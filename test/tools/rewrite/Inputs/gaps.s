# Functions that make a call, and that would notice a gap in their frames.

        .include "function.inc"

        .macro  lower by
        sub     $\by, %rsp
        .cfi_adjust_cfa_offset \by
        .endm

# Returns an item of the array that is its argument on the stack, numbered from
# 24. The address that it works out looks like a variable's.
begin biased
        push    %rbx
        .cfi_adjust_cfa_offset 8
        .cfi_offset rbx, -16
        lower   16
        mov     %rdi, %rbx
        call    note
        lea     8(%rsp), %rax
        movzbl  (%rax,%rbx), %eax
        lower   -16
        pop     %rbx
        .cfi_adjust_cfa_offset -8
        ret
end biased

# The same from 32, with the address kept in the frame for a while.
begin spills_biased
        lower   24
        mov     %rsp, %rax
        mov     %rax, 8(%rsp)
        mov     %rdi, 16(%rsp)
        call    note
        mov     16(%rsp), %rax
        add     8(%rsp), %rax
        movzbl  (%rax), %eax
        lower   -24
        ret
end spills_biased

# The same, with the address pushed and read back.
begin pushes_biased
        lower   24
        mov     %rdi, 16(%rsp)
        call    note
        mov     %rsp, %rax
        push    %rax
        .cfi_adjust_cfa_offset 8
        mov     24(%rsp), %rax
        add     (%rsp), %rax
        movzbl  (%rax), %eax
        lower   -32
        ret
end pushes_biased

# The same, with the address stored and popped.
begin pops_biased
        lower   24
        mov     %rdi, 16(%rsp)
        call    note
        mov     %rsp, %rax
        mov     %rax, (%rsp)
        pop     %rcx
        .cfi_adjust_cfa_offset -8
        add     8(%rsp), %rcx
        movzbl  (%rcx), %eax
        lower   -16
        ret
end pops_biased

# Its unwind table leaves out a push. Returns its argument.
begin untold
        lower   8
        push    %rdi
        push    %rdi
        call    note
        pop     %rax
        pop     %rax
        lower   -8
        ret
end untold

# Hands its stack pointer to the function in its first argument, which may give
# that to take_apart.
begin save_context
        push    %rbx
        .cfi_adjust_cfa_offset 8
        .cfi_offset rbx, -16
        lower   16
        mov     %rdi, %rax
        mov     %rsp, %rdi
        call    *%rax
        lower   -16
        pop     %rbx
        .cfi_adjust_cfa_offset -8
        ret
end save_context

begin take_apart
        lea     16(%rdi), %rsp
        mov     $7, %eax
        pop     %rbx
        ret
end take_apart

# With its frame open, it jumps into the middle of an instruction, and so runs
# on in the old code. Returns 5 for 0, and 6 for 2.
begin strays
        push    %rbx
        .cfi_adjust_cfa_offset 8
        .cfi_offset rbx, -16
        mov     %rdi, %rbx
        call    note
        mov     $5, %ecx
        lea     .Lways(%rip), %rdx
        movslq  (%rdx), %rax
        add     %rdx, %rax
        add     %rbx, %rax
        jmp     *%rax
.Lway:  .byte   0x66, 0xb8      # mov $0xc1ff, %ax
        inc     %ecx
        mov     %ecx, %eax
        pop     %rbx
        .cfi_adjust_cfa_offset -8
        ret
end strays
        .section .rodata
.Lways: .long   .Lway - .Lways

# A static chain goes to an unknown callee, past a branch and a call that leaves
# it alone. Returns the first argument.
begin chain_through_pointer
        lower   8
        mov     %rdi, %r10
        test    %rdi, %rdi
        js      1f
        call    leaves_alone
1:      call    *%rsi
        lower   -8
        ret
end chain_through_pointer

begin leaves_alone
        lower   8
        call    empty
        lower   -8
        ret
end leaves_alone

begin reads_chain
        mov     %r10, %rax
        xor     %ecx, %ecx
        ret
end reads_chain

# A callee's result is in %r11, although it has called the C library. Returns 9.
begin takes_odd_result
        lower   8
        call    gives_odd_result
        mov     %r11, %rax
        lower   -8
        ret
end takes_odd_result

begin gives_odd_result
        lower   8
        call    getppid@PLT
        mov     $9, %r11d
        call    empty
        lower   -8
        ret
end gives_odd_result

begin empty
        nopl    0(%rax,%rax)
        xchg    %ax, %ax
        ret
end empty
