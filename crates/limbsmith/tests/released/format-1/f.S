/* f: field arithmetic for x86-64.
 *
 * Prime:    p = 2^61 - 1
 * Limbs:    1 of 64 bits, with weights w = {0}
 * Value:    the sum of limb[i] * 2^w[i]
 * Valid:    value <= 2^62 - 3
 *           limb[i] <= 2^62 - 3
 * Element:  value mod p
 * Recreate: limbsmith 0.1.0, `limbsmith build --from limbsmith.json`
 * Target:   x86-64 System V, BMI2, ADX
 * Timing:   no branch or address depends on an operand's value
 * Checked:  the bytes of each function, by the checker proved in Coq; the assembler is trusted */

#if defined(__x86_64__) && !defined(__ILP32__) && !defined(_WIN32) && !defined(__CYGWIN__) && !defined(F_NO_ASM) && !defined(F_HEADER_ONLY)

#if defined(__APPLE__)
#define f_from_bytes _f_from_bytes
#define f_to_bytes _f_to_bytes
#define f_from_bytes_be _f_from_bytes_be
#define f_to_bytes_be _f_to_bytes_be
#define f_mul _f_mul
#define f_inv _f_inv
#endif

#if defined(__APPLE__)
#if defined(F_HIDDEN)
#define EXPORT(name) .private_extern name
#else
#define EXPORT(name) .globl name
#endif
#define SIZE(name)
#define READ_ONLY .const
#elif defined(__ELF__)
#if defined(F_HIDDEN)
#define EXPORT(name) .globl name; .hidden name; .type name, @function
#else
#define EXPORT(name) .globl name; .type name, @function
#endif
#define SIZE(name) .size name, . - name
#define READ_ONLY .section .rodata
#else
#define EXPORT(name) .globl name; .def name; .scl 2; .type 32; .endef
#define SIZE(name)
#define READ_ONLY .section .rdata, "dr"
#endif

/* Unwind tables: DWARF's for ELF and Mach-O, and Windows' own for COFF. */
#if defined(__APPLE__) || defined(__ELF__)
#define UNWIND_BEGIN(name) .cfi_startproc
#define UNWIND_PUSH(register) .cfi_adjust_cfa_offset 8; .cfi_rel_offset register, 0
#define UNWIND_GROW(bytes) .cfi_adjust_cfa_offset bytes
#define UNWIND_SAVE(register, offset) .cfi_rel_offset register, offset
#define UNWIND_SAVE_XMM(register, offset) .cfi_rel_offset register, offset
#define UNWIND_BODY
#define UNWIND_RESTORE(register) .cfi_restore register
#define UNWIND_SHRINK(bytes) .cfi_adjust_cfa_offset -bytes
#define UNWIND_END .cfi_endproc
#else
#define UNWIND_BEGIN(name) .seh_proc name
#define UNWIND_PUSH(register) .seh_pushreg register
#define UNWIND_GROW(bytes) .seh_stackalloc bytes
#define UNWIND_SAVE(register, offset) .seh_savereg register, offset
#define UNWIND_SAVE_XMM(register, offset) .seh_savexmm register, offset
#define UNWIND_BODY .seh_endprologue
#define UNWIND_RESTORE(register)
#define UNWIND_SHRINK(bytes)
#define UNWIND_END .seh_endproc
#endif

/* from_bytes: reduces a little-endian number; returns 1 if it was below p.
 *
 * Where:    r: digits at bit positions 0
 *           in: 8 digits in base 2^8, least significant first
 * Aliasing: r may equal in
 * Ensures:  r[0] < 2*p
 *           r < 2*p
 *           r = in (mod p)
 *           ((in < p and result = 1) or (p <= in and result = 0)) */
	.text
	.p2align 6
	EXPORT(f_from_bytes)
f_from_bytes:
	UNWIND_BEGIN(f_from_bytes)
	endbr64
	UNWIND_BODY
	mov (%rsi), %rax
	cmp .Lf_from_bytes_constants(%rip), %rax
	mov $0, %ecx
	setb %cl
	shr $0x3d, %rax
	mov (%rsi), %rdx
	and .Lf_from_bytes_constants(%rip), %rdx
	add %rax, %rdx
	mov %rdx, (%rdi)
	mov %rcx, %rax
	ret
	UNWIND_END
	SIZE(f_from_bytes)
	READ_ONLY
	.p2align 6
.Lf_from_bytes_constants:
	.quad 0x1fffffffffffffff

/* to_bytes: the canonical value of a, little-endian.
 *
 * Where:    a: digits at bit positions 0
 *           out: 8 digits in base 2^8, least significant first
 * Requires: a[0] < 2*p
 *           a < 2*p
 * Aliasing: out may equal a
 * Ensures:  out < p
 *           out = a (mod p) */
	.text
	.p2align 6
	EXPORT(f_to_bytes)
f_to_bytes:
	UNWIND_BEGIN(f_to_bytes)
	endbr64
	UNWIND_BODY
	mov (%rsi), %rax
	sub .Lf_to_bytes_constants(%rip), %rax
	cmovb (%rsi), %rax
	mov %rax, (%rdi)
	ret
	UNWIND_END
	SIZE(f_to_bytes)
	READ_ONLY
	.p2align 6
.Lf_to_bytes_constants:
	.quad 0x1fffffffffffffff

/* from_bytes_be: reduces a big-endian number; returns 1 if it was below p.
 *
 * Where:    r: digits at bit positions 0
 *           in: 8 digits in base 2^8, most significant first
 * Aliasing: r may equal in
 * Ensures:  r[0] < 2*p
 *           r < 2*p
 *           r = in (mod p)
 *           ((in < p and result = 1) or (p <= in and result = 0)) */
	.text
	.p2align 6
	EXPORT(f_from_bytes_be)
f_from_bytes_be:
	UNWIND_BEGIN(f_from_bytes_be)
	endbr64
	UNWIND_BODY
	mov (%rsi), %rax
	bswap %rax
	cmp .Lf_from_bytes_be_constants(%rip), %rax
	mov $0, %ecx
	setb %cl
	mov %rax, %rdx
	shr $0x3d, %rdx
	and .Lf_from_bytes_be_constants(%rip), %rax
	add %rdx, %rax
	mov %rax, (%rdi)
	mov %rcx, %rax
	ret
	UNWIND_END
	SIZE(f_from_bytes_be)
	READ_ONLY
	.p2align 6
.Lf_from_bytes_be_constants:
	.quad 0x1fffffffffffffff

/* to_bytes_be: the canonical value of a, big-endian.
 *
 * Where:    a: digits at bit positions 0
 *           out: 8 digits in base 2^8, most significant first
 * Requires: a[0] < 2*p
 *           a < 2*p
 * Aliasing: out may equal a
 * Ensures:  out < p
 *           out = a (mod p) */
	.text
	.p2align 6
	EXPORT(f_to_bytes_be)
f_to_bytes_be:
	UNWIND_BEGIN(f_to_bytes_be)
	endbr64
	UNWIND_BODY
	mov (%rsi), %rax
	sub .Lf_to_bytes_be_constants(%rip), %rax
	cmovb (%rsi), %rax
	bswap %rax
	mov %rax, (%rdi)
	ret
	UNWIND_END
	SIZE(f_to_bytes_be)
	READ_ONLY
	.p2align 6
.Lf_to_bytes_be_constants:
	.quad 0x1fffffffffffffff

/* mul: r = a * b.
 *
 * Where:    a, b, r: digits at bit positions 0
 * Requires: a[0] < 2*p
 *           a < 2*p
 *           b[0] < 2*p
 *           b < 2*p
 * Aliasing: r may equal a, r may equal b, a may equal b
 * Ensures:  r[0] < 2*p
 *           r < 2*p
 *           r = a*b (mod p) */
	.text
	.p2align 6
	EXPORT(f_mul)
f_mul:
	UNWIND_BEGIN(f_mul)
	endbr64
	UNWIND_BODY
	mov %rdx, %rax
	mov (%rsi), %rdx
	mulx (%rax), %rax, %rcx
	mov .Lf_mul_constants(%rip), %rdx
	and %rax, %rdx
	shr $0x3d, %rax
	lea (%rax,%rcx,8), %rax
	add %rax, %rdx
	mov .Lf_mul_constants(%rip), %rax
	and %rdx, %rax
	shr $0x3d, %rdx
	add %rdx, %rax
	mov %rax, (%rdi)
	ret
	UNWIND_END
	SIZE(f_mul)
	READ_ONLY
	.p2align 6
.Lf_mul_constants:
	.quad 0x1fffffffffffffff

/* inv: r = 1 / a, and 0 if a is 0.
 *
 * Requires: a is valid
 * Ensures:  any output is valid
 * Assumes:  p is prime */
	.text
	.p2align 6
	EXPORT(f_inv)
f_inv:
	UNWIND_BEGIN(f_inv)
	endbr64
	sub $0x188, %rsp
	UNWIND_GROW(392)
	UNWIND_BODY
	mov %rdi, 0x20(%rsp)
	mov %rsi, 0x28(%rsp)
	lea 0x40(%rsp), %rdi
	mov 0x28(%rsp), %rsi
	call .Lf_inv_pfa6
	lea 0x80(%rsp), %rdi
	call .Lf_inv_pf7f
	movq $3, 0x30(%rsp)
22:
	lea 0xc0(%rsp), %rdi
	lea 0x40(%rsp), %rsi
	call .Lf_inv_p30e
	lea 0x40(%rsp), %rdi
	lea 0xc0(%rsp), %rsi
	lea 0x40(%rsp), %rdx
	call .Lf_inv_p220
	lea 0x80(%rsp), %rdi
	lea 0xc0(%rsp), %rsi
	lea 0x80(%rsp), %rdx
	call .Lf_inv_p134
	subq $1, 0x30(%rsp)
	jne 22b
	lea 0x100(%rsp), %rdi
	lea 0x80(%rsp), %rsi
	call .Lf_inv_p128
	lea 0x140(%rsp), %rdi
	lea 0x100(%rsp), %rsi
	call .Lf_inv_p109
	lea 0x40(%rsp), %rdi
	call .Lf_inv_pfc
	mov %eax, 0x38(%rsp)
	mov 0x20(%rsp), %rdi
	lea 0x100(%rsp), %rsi
	lea 0x140(%rsp), %rdx
	mov 0x38(%rsp), %ecx
	call .Lf_inv_pea
	mov 0x38(%rsp), %eax
	add $0x188, %rsp
	UNWIND_SHRINK(392)
	ret
	UNWIND_END
.Lf_inv_pea:
	UNWIND_BEGIN(.Lf_inv_pea)
	endbr64
	UNWIND_BODY
	neg %rcx
	mov (%rdx), %rax
	cmovae (%rsi), %rax
	mov %rax, (%rdi)
	ret
	UNWIND_END
.Lf_inv_pfc:
	UNWIND_BEGIN(.Lf_inv_pfc)
	endbr64
	UNWIND_BODY
	mov 8(%rdi), %rax
	and $1, %rax
	ret
	UNWIND_END
.Lf_inv_p109:
	UNWIND_BEGIN(.Lf_inv_p109)
	endbr64
	UNWIND_BODY
	xor %eax, %eax
	sub (%rsi), %rax
	mov .Lf_inv_constants+8(%rip), %rcx
	cmovae .Lf_inv_constants(%rip), %rcx
	add %rcx, %rax
	mov %rax, (%rdi)
	ret
	UNWIND_END
.Lf_inv_p128:
	UNWIND_BEGIN(.Lf_inv_p128)
	endbr64
	UNWIND_BODY
	mov 0x10(%rsi), %rax
	mov %rax, (%rdi)
	ret
	UNWIND_END
.Lf_inv_p134:
	UNWIND_BEGIN(.Lf_inv_p134)
	endbr64
	push %rbx
	UNWIND_PUSH(%rbx)
	push %rbp
	UNWIND_PUSH(%rbp)
	UNWIND_BODY
	mov 0x18(%rdx), %rax
	mov 0x10(%rdx), %rcx
	add %rax, %rcx
	mov %rcx, %r8
	shl $0x2f, %r8
	shr $0x11, %rcx
	mov .Lf_inv_constants+0x10(%rip), %r9
	sub %r8, %r9
	mov .Lf_inv_constants+0x18(%rip), %r8
	sbb %rcx, %r8
	mov %rdx, %rcx
	mov 8(%rsi), %rdx
	xor %r10d, %r10d
	mov 0x10(%rcx), %r10
	mulx %r10, %r11, %rdx
	adcx %r9, %r11
	adcx %r8, %rdx
	mov %rdx, %rbx
	mov 0x10(%rsi), %rdx
	xor %ebp, %ebp
	mulx %rax, %rdx, %rbp
	adcx %rdx, %r11
	adcx %rbp, %rbx
	mov .Lf_inv_constants+0x20(%rip), %rbp
	imul %r11, %rbp
	mov %rbp, (%rdi)
	xor %edx, %edx
	mov 0x18(%rsi), %rdx
	mulx %r10, %r10, %rdx
	adcx %r10, %r9
	adcx %rdx, %r8
	mov 0x20(%rsi), %rdx
	mulx %rax, %rax, %rsi
	xor %ecx, %ecx
	adcx %rax, %r9
	adcx %rsi, %r8
	mov .Lf_inv_constants+0x20(%rip), %rax
	imul %r9, %rax
	mov %rax, 8(%rdi)
	mov .Lf_inv_constants+0x28(%rip), %rdx
	mulx %rbp, %rcx, %rbp
	xor %esi, %esi
	adcx %rcx, %r11
	adcx %rbp, %rbx
	mulx %rax, %rax, %rcx
	xor %edx, %edx
	adcx %rax, %r9
	mov %rbx, 0x10(%rdi)
	adcx %rcx, %r8
	mov %r8, 0x18(%rdi)
	pop %rbp
	UNWIND_RESTORE(%rbp)
	UNWIND_SHRINK(8)
	pop %rbx
	UNWIND_RESTORE(%rbx)
	UNWIND_SHRINK(8)
	ret
	UNWIND_END
.Lf_inv_p220:
	UNWIND_BEGIN(.Lf_inv_p220)
	endbr64
	push %rbx
	UNWIND_PUSH(%rbx)
	push %rbp
	UNWIND_PUSH(%rbp)
	UNWIND_BODY
	mov %rdx, %rax
	mov 0x10(%rsi), %rdx
	mov 0x30(%rax), %rcx
	mulx %rcx, %r8, %r9
	xor %r10d, %r10d
	adcx 0x28(%rax), %rcx
	adcx 8(%rax), %r10
	mov 0x28(%rax), %rdx
	mov 8(%rsi), %r11
	mulx %r11, %rbx, %rbp
	add 0x10(%rax), %r10
	cmp %rdx, %rdx
	adcx %r8, %rbx
	adcx %r9, %rbp
	imul 8(%rax), %r11
	sub %r11, %rbp
	mov 0x10(%rsi), %r8
	imul 0x10(%rax), %r8
	sub %r8, %rbp
	mov .Lf_inv_constants+0x30(%rip), %r8
	and %rbx, %r8
	mov %r8, 0x18(%rdi)
	shrd $0x2f, %rbp, %rbx
	shr $0x2f, %rbp
	sub %rcx, %rbx
	sbb %r10, %rbp
	and $1, %rbp
	mov 0x18(%rsi), %r8
	mulx %r8, %r9, %r11
	mov %rbx, 0x28(%rdi)
	mov 0x20(%rsi), %rdx
	mov 0x30(%rax), %rbx
	mulx %rbx, %rbx, %rdx
	imul 8(%rax), %r8
	mov %rbp, 8(%rdi)
	xor %ebp, %ebp
	adcx %rbx, %r9
	adcx %r11, %rdx
	mov (%rsi), %rbx
	mov %rbx, (%rdi)
	sub %r8, %rdx
	mov 0x20(%rsi), %rbx
	imul 0x10(%rax), %rbx
	sub %rbx, %rdx
	mov .Lf_inv_constants+0x30(%rip), %rax
	and %r9, %rax
	mov %rax, 0x20(%rdi)
	shrd $0x2f, %rdx, %r9
	shr $0x2f, %rdx
	sub %rcx, %r9
	mov %r9, 0x30(%rdi)
	sbb %r10, %rdx
	and $1, %rdx
	mov %rdx, 0x10(%rdi)
	pop %rbp
	UNWIND_RESTORE(%rbp)
	UNWIND_SHRINK(8)
	pop %rbx
	UNWIND_RESTORE(%rbx)
	UNWIND_SHRINK(8)
	ret
	UNWIND_END
.Lf_inv_p30e:
	UNWIND_BEGIN(.Lf_inv_p30e)
	sub $0x78, %rsp
	UNWIND_GROW(120)
	UNWIND_BODY
	mov %rdi, (%rsp)
	mov (%rsi), %rax
	mov 0x28(%rsi), %rdi
	mov 0x30(%rsi), %rcx
	xor %r10d, %r10d
	mov $0xfffffffffffffffe, %r11
	mov %r10, %r9
	sub %rdi, %r9
	mov %r9, 8(%rsp)
	mov %r10, %r9
	sub %rcx, %r9
	mov %r9, 0x10(%rsp)
	shr $1, %rdi
	and $0xfffff, %rcx
	movabs $0xfc00000000000000, %r9
	add %r9, %rcx
	and $0x7ffff, %rdi
	movabs $0xfffffff000000000, %r9
	add %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	lea 0x80000(%rdi), %rdx
	shl $0x17, %rdx
	sar $0x2b, %rdx
	movabs $0x10000080000, %r8
	add %rdi, %r8
	sar $0x29, %r8
	lea 0x100000(%rcx), %r9
	shl $0x16, %r9
	sar $0x2b, %r9
	movabs $0x20000100000, %rsi
	add %rcx, %rsi
	sar $0x2a, %rsi
	mov %rdx, 0x18(%rsp)
	mov %r8, 0x20(%rsp)
	mov %r9, 0x28(%rsp)
	mov %rsi, 0x30(%rsp)
	imul 8(%rsp), %rdx
	imul 0x10(%rsp), %r8
	add %r8, %rdx
	shr $0x10, %rdx
	mov %rdx, %rdi
	imul 8(%rsp), %r9
	imul 0x10(%rsp), %rsi
	add %rsi, %r9
	shr $0x10, %r9
	mov %r9, %rcx
	mov %r10, %r9
	sub %rdi, %r9
	mov %r9, 8(%rsp)
	mov %r10, %r9
	sub %rcx, %r9
	mov %r9, 0x10(%rsp)
	shr $1, %rdi
	and $0xfffff, %rcx
	movabs $0xfc00000000000000, %r9
	add %r9, %rcx
	and $0x7ffff, %rdi
	movabs $0xfffffff000000000, %r9
	add %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	lea 0x80000(%rdi), %rdx
	shl $0x17, %rdx
	sar $0x2b, %rdx
	movabs $0x10000080000, %r8
	add %rdi, %r8
	sar $0x29, %r8
	lea 0x100000(%rcx), %r9
	shl $0x16, %r9
	sar $0x2b, %r9
	movabs $0x20000100000, %rsi
	add %rcx, %rsi
	sar $0x2a, %rsi
	mov %rdx, 0x38(%rsp)
	mov %r8, 0x40(%rsp)
	mov %r9, 0x48(%rsp)
	mov %rsi, 0x50(%rsp)
	imul 8(%rsp), %rdx
	imul 0x10(%rsp), %r8
	add %r8, %rdx
	shr $0x10, %rdx
	mov %rdx, %rdi
	imul 8(%rsp), %r9
	imul 0x10(%rsp), %rsi
	add %rsi, %r9
	shr $0x10, %r9
	mov %r9, %rcx
	mov 0x38(%rsp), %r9
	mov 0x40(%rsp), %rdx
	imul 0x18(%rsp), %r9
	imul 0x28(%rsp), %rdx
	add %rdx, %r9
	mov %r9, 0x58(%rsp)
	mov 0x38(%rsp), %r9
	mov 0x40(%rsp), %rdx
	imul 0x20(%rsp), %r9
	imul 0x30(%rsp), %rdx
	add %rdx, %r9
	mov %r9, 0x60(%rsp)
	mov 0x48(%rsp), %r9
	mov 0x50(%rsp), %rdx
	imul 0x18(%rsp), %r9
	imul 0x28(%rsp), %rdx
	add %rdx, %r9
	mov %r9, 0x68(%rsp)
	mov 0x48(%rsp), %r9
	mov 0x50(%rsp), %rdx
	imul 0x20(%rsp), %r9
	imul 0x30(%rsp), %rdx
	add %rdx, %r9
	mov %r9, 0x70(%rsp)
	shr $1, %rdi
	and $0xfffff, %rcx
	movabs $0xfe00000000000000, %r9
	add %r9, %rcx
	and $0x7ffff, %rdi
	movabs $0xfffffff800000000, %r9
	add %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rcx
	sar $0x3f, %rcx
	xor %rdi, %rcx
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rsi, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rcx
	adc %r9, %rcx
	test %rdx, %rsi
	cmovne %r8, %rax
	cmovne %r9, %rdi
	mov %rax, %rsi
	sar $0x3f, %rsi
	xor %rdi, %rsi
	mov %rax, %rdx
	shr $0x3f, %rdx
	mov %r11, %r8
	sub %rax, %r8
	mov %rcx, %r9
	sar $1, %r9
	lea -1(%rax), %rax
	cmovae %r10, %rsi
	adc %r9, %rsi
	test %rdx, %rcx
	cmovne %r8, %rax
	cmovne %r9, %rdi
	lea 0x80000(%rdi), %rdx
	shl $0x17, %rdx
	sar $0x2b, %rdx
	movabs $0x10000080000, %r8
	add %rdi, %r8
	sar $0x29, %r8
	lea 0x100000(%rsi), %r9
	shl $0x16, %r9
	sar $0x2b, %r9
	movabs $0x20000100000, %rcx
	add %rsi, %rcx
	sar $0x2a, %rcx
	mov (%rsp), %r10
	mov %rax, (%r10)
	movabs $0x800000000000, %r11
	mov %rdx, %rdi
	mov %r8, %rax
	imul 0x58(%rsp), %rdi
	imul 0x68(%rsp), %rax
	add %rax, %rdi
	mov %r11, %rax
	sub %rdi, %rax
	mov %rax, 8(%r10)
	mov %rdx, %rdi
	mov %r8, %rax
	imul 0x60(%rsp), %rdi
	imul 0x70(%rsp), %rax
	add %rax, %rdi
	mov %r11, %rax
	sub %rdi, %rax
	mov %rax, 0x10(%r10)
	mov %r9, %rdi
	mov %rcx, %rax
	imul 0x58(%rsp), %rdi
	imul 0x68(%rsp), %rax
	add %rax, %rdi
	mov %r11, %rax
	sub %rdi, %rax
	mov %rax, 0x18(%r10)
	mov %r9, %rdi
	mov %rcx, %rax
	imul 0x60(%rsp), %rdi
	imul 0x70(%rsp), %rax
	add %rax, %rdi
	mov %r11, %rax
	sub %rdi, %rax
	mov %rax, 0x20(%r10)
	add $0x78, %rsp
	UNWIND_SHRINK(120)
	ret
	UNWIND_END
.Lf_inv_pf7f:
	UNWIND_BEGIN(.Lf_inv_pf7f)
	endbr64
	UNWIND_BODY
	movq $0, (%rdi)
	movq $0, 8(%rdi)
	movq $0, 0x10(%rdi)
	mov .Lf_inv_constants+0x38(%rip), %rax
	mov %rax, 0x18(%rdi)
	ret
	UNWIND_END
.Lf_inv_pfa6:
	UNWIND_BEGIN(.Lf_inv_pfa6)
	endbr64
	UNWIND_BODY
	movq $0xffffffffffffffff, (%rdi)
	movq $0, 8(%rdi)
	movq $0, 0x10(%rdi)
	movq $0, 0x18(%rdi)
	movq $0, 0x20(%rdi)
	mov .Lf_inv_constants+0x40(%rip), %rax
	mov %rax, 0x28(%rdi)
	mov (%rsi), %rcx
	sub %rax, %rcx
	cmovb (%rsi), %rcx
	mov %rcx, 0x30(%rdi)
	ret
	UNWIND_END
	SIZE(f_inv)
	READ_ONLY
	.p2align 6
.Lf_inv_constants:
	.quad 0x0000000000000000
	.quad 0x3ffffffffffffffe
	.quad 0xfffec00000000000
	.quad 0x000027ffffffffff
	.quad 0x2000000000000001
	.quad 0x1fffffffffffffff
	.quad 0x00007fffffffffff
	.quad 0x0008000000000000
	.quad 0x1fffffffffffffff

#endif

#if defined(__ELF__)
/* The stack need not be executable. */
	.section .note.GNU-stack, "", %progbits
#endif

#if defined(__ELF__) && defined(__x86_64__) && !defined(__ILP32__)
/* The code is fit for indirect branch tracking and shadow stacks. */
	.section .note.gnu.property, "a", @note
	.p2align 3
	.long 4, 16, 5 /* sizes of the name and the property; NT_GNU_PROPERTY_TYPE_0 */
	.asciz "GNU"
	.long 0xc0000002, 4, 3, 0 /* GNU_PROPERTY_X86_FEATURE_1_AND, its size, IBT | SHSTK */
#endif
