	.text
	.file	"released.c"
	.globl	old_leaf
	.p2align	4, 0x90
	.type	old_leaf,@function
old_leaf:
	.cfi_startproc
	movq	__footfall_cursor_v1@GOTTPOFF(%rip), %rdx
	movq	%fs:(%rdx), %rsi
	movq	(%rsi), %r11
	leaq	__footfall_unit+32(%rip), %rcx
	cmpq	%rcx, 16(%r11)
	jne	.LBB0_1
.LBB0_2:
	movq	%r11, %fs:(%rdx)
	incq	8(%r11)
	incl	(%rdi)
	movq	%rsi, %fs:(%rdx)
	retq
.LBB0_1:
	leaq	old_leaf(%rip), %r10
	movq	%rsp, %rax
	movq	%rcx, %r11
	#APP
	callq	*__footfall_enter_v1@GOTPCREL(%rip)
	#NO_APP
	jmp	.LBB0_2
.Lfunc_end0:
	.size	old_leaf, .Lfunc_end0-old_leaf
	.cfi_endproc

	.globl	old_caller
	.p2align	4, 0x90
	.type	old_caller,@function
old_caller:
	.cfi_startproc
	pushq	%r15
	.cfi_def_cfa_offset 16
	pushq	%r14
	.cfi_def_cfa_offset 24
	pushq	%r12
	.cfi_def_cfa_offset 32
	pushq	%rbx
	.cfi_def_cfa_offset 40
	pushq	%rax
	.cfi_def_cfa_offset 48
	.cfi_offset %rbx, -40
	.cfi_offset %r12, -32
	.cfi_offset %r14, -24
	.cfi_offset %r15, -16
	movq	%rsi, %rbx
	movq	%rdi, %rcx
	movq	__footfall_cursor_v1@GOTTPOFF(%rip), %r15
	movq	%fs:(%r15), %r12
	movq	(%r12), %r14
	leaq	__footfall_unit+56(%rip), %r11
	cmpq	%r11, 16(%r14)
	jne	.LBB1_1
.LBB1_2:
	incq	8(%r14)
	movq	64(%r14), %r11
	cmpq	%rcx, 16(%r11)
	jne	.LBB1_3
.LBB1_4:
	incq	72(%r11)
	addq	$64, %r11
	movq	%r11, %fs:(%r15)
	movq	%rbx, %rdi
	callq	*%rcx
	incq	88(%r14)
	leaq	80(%r14), %rax
	movq	%rax, %fs:(%r15)
	testb	$1, 61(%r14)
	jne	.LBB1_5
	movq	%rbx, %rdi
	addq	$8, %rsp
	.cfi_def_cfa_offset 40
	popq	%rbx
	.cfi_def_cfa_offset 32
	popq	%r12
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	jmp	from_new@PLT
.LBB1_1:
	.cfi_def_cfa_offset 48
	leaq	old_caller(%rip), %r10
	leaq	40(%rsp), %rax
	#APP
	callq	*__footfall_enter_v1@GOTPCREL(%rip)
	#NO_APP
	movq	%r11, %r14
	jmp	.LBB1_2
.LBB1_3:
	leaq	64(%r14), %r11
	movq	%rcx, %r10
	#APP
	callq	*__footfall_dispatch_v1@GOTPCREL(%rip)
	#NO_APP
	jmp	.LBB1_4
.LBB1_5:
	movq	%rbx, %rdi
	callq	from_new@PLT
	movq	%r12, %fs:(%r15)
	addq	$8, %rsp
	.cfi_def_cfa_offset 40
	popq	%rbx
	.cfi_def_cfa_offset 32
	popq	%r12
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end1:
	.size	old_caller, .Lfunc_end1-old_caller
	.cfi_endproc

	.section	.text.__footfall_constructor_v1,"axG",@progbits,__footfall_constructor_v1,comdat
	.hidden	__footfall_constructor_v1
	.weak	__footfall_constructor_v1
	.p2align	4, 0x90
	.type	__footfall_constructor_v1,@function
__footfall_constructor_v1:
	.cfi_startproc
	pushq	%rax
	.cfi_def_cfa_offset 16
	movq	__start_footfall_units_v1@GOTPCREL(%rip), %rdi
	movq	__stop_footfall_units_v1@GOTPCREL(%rip), %rsi
	callq	__footfall_register_v1@PLT
	popq	%rax
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end2:
	.size	__footfall_constructor_v1, .Lfunc_end2-__footfall_constructor_v1
	.cfi_endproc

	.type	__footfall_unit_state,@object
	.local	__footfall_unit_state
	.comm	__footfall_unit_state,4,4
	.type	__footfall_unit,@object
	.section	footfall_units_v1,"a",@progbits
	.p2align	3, 0x0
__footfall_unit:
	.ascii	"\310\000\000\000\000\000\000\000\330(\367\336\201'B\372"
	.long	__footfall_unit_state-__footfall_unit
	.asciz	"\002\000\000\000\002\000\000\000j\000\000\000\000\000\000\000\001\000\000\000\254\241M\021\254\241M\021\000\000\000\000\000\000\000\000\001\000\000\000\001\000\000\000\2705F\317\2705F\317\000\000\000\000\002\000\000\000\304\235\034\201\311\324\ty(\265/\375$]\351\002\000\006\nreleased.c\001.\bold_leaf\nold_caller\bfrom_new\020\322\310~\304\325\031Q\263\261/\236\251\205tZC\000\001\000\002\002\002\000\005\000\000\000\003\002\000\007\000\002\000\b\000\000\001\000\002\002\001\000\004\001\000\001\000\005B\024\367\r\000\000\000\000\000"
	.size	__footfall_unit, 200

	.hidden	__start_footfall_units_v1
	.hidden	__stop_footfall_units_v1
	.section	.init_array.1,"awG",@init_array,__footfall_constructor_v1,comdat
	.p2align	3, 0x0
	.quad	__footfall_constructor_v1
	.weak	__start_footfall_units_v1
	.weak	__stop_footfall_units_v1
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.addrsig_sym __footfall_constructor_v1
	.addrsig_sym __footfall_register_v1
	.addrsig_sym __footfall_unit_state
	.addrsig_sym __footfall_unit
	.addrsig_sym __start_footfall_units_v1
	.addrsig_sym __stop_footfall_units_v1
