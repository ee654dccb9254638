# Each function takes (&secret[64], secret, &public[64]). Its name says what must be found.
.intel_syntax noprefix
.macro case name, steps:vararg
.globl \name
\name:
    .irp step, \steps
    \step
    .endr
    jz 1f
    nop
1:  ret
.endm
.text
case leaks_carry, "add rsi, rsi", "inc rdx", "sbb eax, eax"
case clean_carry, "add rsi, rsi", "inc rdx"
case leaks_unshifted_flag, "mov cl, [rdx]", "test rsi, rsi", "shl rdx, cl"
case leaks_high_byte, "xor eax, eax", "mov ah, [rdi]", "test eax, eax"
case clean_low_byte, "mov rax, rsi", "mov al, [rdx]", "test al, al"
case leaks_upper_bytes, "mov rax, rsi", "mov al, [rdx]", "test rax, rax"
case clean_zeroed, "movq xmm0, rsi", "pxor xmm0, xmm0", "sub esi, esi", "movq rax, xmm0", "or rax, rsi"
case leaks_lane, "movq xmm0, rdx", "pinsrq xmm0, rsi, 1", "pshufd xmm1, xmm0, 0x4e", "movq rax, xmm1", "test rax, rax"
case clean_lane, "movq xmm0, rdx", "pinsrq xmm0, rsi, 1", "movq rax, xmm0", "test rax, rax"
case leaks_upper_lanes, "vmovdqu ymm0, [rdi]", "pxor xmm0, xmm0", "vptest ymm0, ymm0"
case clean_upper_lanes, "vmovdqu ymm0, [rdi]", "vpxor xmm0, xmm0, xmm0", "vptest ymm0, ymm0"
case leaks_aes, "movdqu xmm0, [rdx]", "aesenc xmm0, [rdi]", "pmovmskb eax, xmm0", "test eax, eax"
case leaks_mask, "vmovdqu64 zmm0, [rdi]", "vptestmq k1, zmm0, zmm0", "kortestw k1, k1"
case leaks_masked_load, "kmovq k1, rsi", "vmovdqu8 zmm0{k1}{z}, [rdx]", "xor eax, eax"
case clean_blend, "kmovq k1, rsi", "vmovdqu8 zmm0{k1}, zmm1", "vmovdqu8 [rdi], zmm0", "xor eax, eax"
case leaks_gather, "vmovdqu ymm1, [rdi]", "vpcmpeqd ymm2, ymm2, ymm2", "vpgatherdd ymm0, [rdx + 4 * ymm1], ymm2", "xor eax, eax"
case leaks_count, "mov ecx, esi", "and ecx, 63", "xor eax, eax", "rep stosb"
case clean_count, "mov ecx, 64", "mov eax, esi", "rep stosb", "xor eax, eax"
case leaks_prefetch, "prefetcht0 [rdx + rsi]", "xor eax, eax"
case leaks_spill, "push rsi", "mov qword ptr [rsp - 8], 0", "mov eax, [rsp - 2]", "pop rsi", "test eax, eax"
case unknown_system_call, "syscall", "xor eax, eax"
