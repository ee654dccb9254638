/* Makes the calls that standard input describes, and prints what each leaves behind.
 *
 * A call is the size of its memory, 64 arguments, a mask of those that are offsets into that memory,
 * and the memory. The answer is the result and the memory. A function ignores surplus arguments. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define EIGHT(f, i) f(i), f(i + 1), f(i + 2), f(i + 3), f(i + 4), f(i + 5), f(i + 6), f(i + 7)
#define ALL(f) EIGHT(f, 0), EIGHT(f, 8), EIGHT(f, 16), EIGHT(f, 24), EIGHT(f, 32), EIGHT(f, 40), EIGHT(f, 48), EIGHT(f, 56)
#define TYPE(i) uint64_t
#define ARGUMENT(i) call.arguments[i] + (call.offsets >> (i) & 1 ? (uintptr_t)memory : 0)

extern uint64_t (*const limbsmith_kept)(ALL(TYPE));

int main(void) {
    struct { uint64_t size, arguments[64], offsets; } call;
    while (fread(&call, sizeof call, 1, stdin) == 1) {
        char *memory = aligned_alloc(64, call.size + 64);
        if (!memory || fread(memory, 1, call.size, stdin) != call.size) return 1;
        uint64_t result = limbsmith_kept(ALL(ARGUMENT));
        fwrite(&result, sizeof result, 1, stdout);
        fwrite(memory, 1, call.size, stdout);
        free(memory);
    }
    return 0;
}
