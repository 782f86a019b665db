# One function for each reason to leave code alone. Each that main calls returns
# its argument plus one.

        .include "function.inc"

begin has_data
        jmp     1f
        .byte   0x06, 0x06, 0x06
1:      lea     1(%rdi), %eax
        ret
end has_data

begin reads_itself
        movzbl  1f+2(%rip), %eax
        add     %edi, %eax
        ret
1:      add     $1, %ecx
        ret
end reads_itself

begin calls_inside
        call    1f
        ret
1:      lea     1(%rdi), %eax
        ret
end calls_inside

begin splits_instruction
        mov     %edi, -4(%rsp)
        jmp     1f+1
1:      lock incl -4(%rsp)
        mov     -4(%rsp), %eax
        ret
end splits_instruction

begin two_entries
        xchg    %eax, %edi
        xchg    %eax, %edi
        .globl  second_entry
        .type   second_entry, @function
second_entry:
        lea     1(%rdi), %eax
        ret
end two_entries

begin lends_ending
        mov     %edi, %eax
.Lending:
        add     $1, %eax
        ret
end lends_ending

begin borrows_ending
        mov     %rdi, %rax
        jmp     .Lending
end borrows_ending

begin sets_carry
        mov     %rdi, %rax
        stc
        ret
end sets_carry

begin takes_carry
        call    sets_carry
        adc     $0, %eax
        ret
end takes_carry

begin in_table
        mov     %rdi, %rax
.Lfixup:
        inc     %eax
        ret
end in_table
        .data
        .quad   .Lfixup

begin odd_unwinding
        .cfi_escape 0x3f
        mov     %rdi, %rax
        inc     %eax
        ret
end odd_unwinding

begin odd_handlers
        .cfi_lsda 0x1b, .Lnonsense
        mov     %rdi, %rax
        inc     %eax
        ret
end odd_handlers
        .section .rodata
.Lnonsense:
        .byte   0x77, 0x77, 0x77, 0x77

begin stray_handlers
        .cfi_lsda 0x1b, .Lstray
        mov     %rdi, %rax
        inc     %eax
        ret
end stray_handlers
        .section .rodata
.Lstray:
        .byte   0xff, 0xff, 1, 4, 1, 1, 0, 0

begin signal_frame
        .cfi_signal_frame
        mov     %rdi, %rax
        inc     %eax
        ret
end signal_frame

begin relocated
        movabs  $main, %rax
        lea     1(%rdi), %eax
        ret
end relocated

# The assembler cannot nest unwind entries, so these have only symbols.
        .globl  outer
        .type   outer, @function
        .type   inner, @function
outer:  mov     %rdi, %rax
inner:  inc     %eax
        ret
        .size   outer, . - outer
        .size   inner, . - inner

begin many_calls
        lea     1(%rdi), %eax
        ret
        .rept   65536
        call    main
        .endr
        ret
end many_calls
