/* Calls each driver on two secrets, on a stack of its own, and prints how many bytes of that stack
 * and of the scratch registers then differ. Both secrets are squares, so the answers are equal. */
#include <stdio.h>
#include <string.h>

#include "out/f.h"

struct {
    unsigned long registers[9];
    unsigned char stack[1 << 15] __attribute__((aligned(16)));
} left, first;
f_fe operand, result;

/* Passes the arguments as both conventions do, and starts every other register at 0. */
void call_apart(void *first_argument, void *second_argument, void *function, void *stack_end);
__asm__(".text\ncall_apart:\n"
        "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, %rbx; lea -32(%rcx), %rsp; mov %rdx, %r12; mov %rdi, %rcx; mov %rsi, %rdx\n"
        ".irp r, rax, rbp, r8, r9, r10, r11, r13, r14, r15\n xor %\\r, %\\r\n .endr\n"
        "call *%r12\n"
        "lea left+72(%rip), %rsp\n"
        ".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n push %\\r\n .endr\n"
        "mov %rbx, %rsp; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n");

static int differences(void *function, void *first_argument) {
    int count = 0;
    for (int secret = 2; secret < 20; secret++) {
        f_from_u64(&operand, 0x9e3779b97f4a7c15 * secret);
        f_square(&operand, &operand);
        memset(&left, 0xa5, sizeof left);
        call_apart(first_argument, &operand, function, left.stack + sizeof left.stack);
        if (secret == 2) memcpy(&first, &left, sizeof left);
        for (size_t i = 0; i < sizeof left; i++) count += ((char *)&left)[i] != ((char *)&first)[i];
    }
    return count;
}

int main(void) {
    printf("%d ", differences(f_inv, &result));
    printf("%d ", differences(f_sqrt, &result));
    printf("%d\n", differences(f_legendre, &operand));
}
