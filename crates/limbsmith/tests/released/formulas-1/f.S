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
#define f_step _f_step
#define f_twice _f_twice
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
	mov (%rax), %rcx
	mulx %rcx, %rax, %rcx
	shl $3, %rcx
	add %rcx, %rax
	mov $0, %ecx
	setb %cl
	mov .Lf_mul_constants(%rip), %rdx
	and %rax, %rdx
	shr $0x3d, %rax
	lea (%rax,%rcx,8), %rax
	add %rax, %rdx
	mov %rdx, (%rdi)
	ret
	UNWIND_END
	SIZE(f_mul)
	READ_ONLY
	.p2align 6
.Lf_mul_constants:
	.quad 0x1fffffffffffffff

/* step: a fused formula.
 *
 *   formula step(a, b, c: bit) -> (x, y)
 *       x, t = cswap(a, b, c)
 *       y = twice(x * t - 5) + 0x123456789abcdef * a^2
 *
 * Requires: each element is valid; a bit counts as 1 unless it is 0
 * Aliasing: an output may be any input, but no other output
 * Ensures:  each output is valid, and is the formula's value modulo p */
	.text
	.p2align 6
	EXPORT(f_step)
f_step:
	UNWIND_BEGIN(f_step)
	endbr64
	UNWIND_BODY
	mov %r8, %rax
	neg %rax
	mov (%rcx), %rax
	cmovae (%rdx), %rax
	mov %rdx, %r9
	mov (%r9), %rdx
	mulx %rdx, %r10, %r11
	shl $3, %r11
	cmp %rdx, %rdx
	adcx %r11, %r10
	sbb %r11, %r11
	and $8, %r11
	neg %r8
	cmovae (%rcx), %rdx
	mov %rax, (%rdi)
	mov %rdx, %rcx
	mov %rax, %rdx
	mulx %rcx, %rax, %rcx
	xor %edi, %edi
	adcx %rax, %rax
	adcx %rcx, %rcx
	add %r11, %r10
	mov .Lf_step_constants(%rip), %rdx
	mulx %r10, %r8, %r9
	xor %edi, %edi
	adcx %r8, %rax
	adcx %r9, %rcx
	mov $8, %edx
	mulx %rcx, %rcx, %rdx
	xor %edi, %edi
	adcx %rcx, %rax
	adcx %rdi, %rdx
	xor %edi, %edi
	adcx .Lf_step_constants+8(%rip), %rax
	adcx %rdi, %rdx
	mov .Lf_step_constants+0x10(%rip), %rcx
	and %rax, %rcx
	shr $0x3d, %rax
	lea (%rax,%rdx,8), %rax
	add %rax, %rcx
	mov %rcx, (%rsi)
	ret
	UNWIND_END
	SIZE(f_step)
	READ_ONLY
	.p2align 6
.Lf_step_constants:
	.quad 0x0123456789abcdef
	.quad 0x1ffffffffffffff5
	.quad 0x1fffffffffffffff

/* twice: a fused formula.
 *
 *   formula twice(a) -> (r)
 *       r = 2 * a
 *
 * Requires: each element is valid; a bit counts as 1 unless it is 0
 * Aliasing: an output may be any input, but no other output
 * Ensures:  each output is valid, and is the formula's value modulo p */
	.text
	.p2align 6
	EXPORT(f_twice)
f_twice:
	UNWIND_BEGIN(f_twice)
	endbr64
	UNWIND_BODY
	mov (%rsi), %rax
	add %rax, %rax
	mov %rax, %rcx
	sub .Lf_twice_constants(%rip), %rcx
	cmovae %rcx, %rax
	mov %rax, (%rdi)
	ret
	UNWIND_END
	SIZE(f_twice)
	READ_ONLY
	.p2align 6
.Lf_twice_constants:
	.quad 0x3ffffffffffffffe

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
