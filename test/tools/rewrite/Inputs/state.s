# Code that keeps something in each place that a probe might want.

        .include "function.inc"

# Every block needs flags from the one before. Returns 2, 0 or 1 as the first
# argument is less than, equal to or greater than the second.
begin three_way
        xor     %eax, %eax
        cmp     %esi, %edi
        je      2f
        jg      1f
        setl    %al
        jo      1f
        lea     (%rax), %eax
1:      setne   %cl
        js      3f
        lea     (%rax), %eax
3:      jp      4f
        lea     (%rax), %eax
4:      setne   %dl
        and     %dl, %cl
        add     %cl, %al
2:      ret
end three_way

# The carry lives around a loop, which has only short jumps. Adds 1 to the
# number of %rsi words at %rdi, and returns the last carry.
begin carry_on
        mov     %rsi, %rcx
        xor     %eax, %eax
        stc
        jrcxz   2f
1:      adcq    $0, (%rdi)
        lea     8(%rdi), %rdi
        loop    1b
2:      setc    %al
        ret
end carry_on

# The flags, every scratch register and the whole red zone live across a table's
# jump. Returns 156, plus 1 if the argument is 0.
begin crowded
        .irp    n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16
        movq    $\n, -8 * \n(%rsp)
        .endr
        lea     .Ltable(%rip), %rdx
        movslq  (%rdx,%rdi,4), %rsi
        add     %rdx, %rsi
        .irp    r, rax, rcx, rdx, r8, r9, r10, r11
        mov     $2, %\r
        .endr
        test    %edi, %edi
        jmp     *%rsi
.Lzero: lea     (%rax), %rax
.Lone:  jne     1f
        inc     %rax
1:      .irp    r, rcx, rdx, r8, r9, r10, r11
        add     %\r, %rax
        .endr
        .irp    n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16
        add     -8 * \n(%rsp), %rax
        .endr
        add     $6, %rax
        ret
end crowded
        .section .rodata
.Ltable:
        .long   .Lzero - .Ltable, .Lone - .Ltable

# As with -mfentry: a call, and then a frame in the red zone. Returns 42.
begin late_frame
        call    nothing
        push    %rbp
        .cfi_def_cfa_offset 16
        mov     %rsp, %rbp
        mov     $20, %r10d
        mov     $20, %r11d
        movq    $1, -128(%rbp)
        movq    $1, -120(%rbp)
        test    %edi, %edi
        je      1f
        xchg    %r10, %r11
1:      js      2f
        xchg    %r10, %r11
2:      lea     (%r10,%r11), %rax
        add     -128(%rbp), %rax
        add     -120(%rbp), %rax
        pop     %rbp
        .cfi_def_cfa_offset 8
        ret
end late_frame

begin nothing
        nopl    0(%rax,%rax)
        xchg    %ax, %ax
        ret
end nothing

begin middle
        call    nothing
        ret
end middle

# As with -fipa-ra: registers live across calls that do not touch them, both by
# name and as -mcmodel=large makes them. Each returns its argument times 3.
begin keeps
        mov     %rdi, %r10
        mov     %rdi, %r11
        call    middle
        lea     (%r10,%r11), %rax
        add     %rdi, %rax
        ret
end keeps

begin far_middle
        call    nothing
        ret
end far_middle

begin keeps_far
        mov     %rdi, %r10
        mov     %rdi, %r11
        movabs  $0, %rcx
        lea     far_middle(%rip), %rax
        add     %rcx, %rax
        call    *%rax
        lea     (%r10,%r11), %rax
        add     %rdi, %rax
        ret
end keeps_far

# A static chain goes through a function that never names it, to one that the
# test excludes. Returns its argument.
begin gives_chain
        mov     %rdi, %r10
        call    passes_chain
        ret
end gives_chain

begin passes_chain
        call    takes_chain
        ret
end passes_chain

begin takes_chain
        mov     %r10, %rax
        xor     %ecx, %ecx
        ret
end takes_chain
