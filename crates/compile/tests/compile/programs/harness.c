/* Runs `test` as limbsmith compiled it, and as Clang did under the name `reference`, on the same
 * seeded inputs, and compares the results and all of memory. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { BYTES = 8192, ROUNDS = 400 };

typedef uint64_t function(uint8_t *out, const uint8_t *in, uint64_t x, uint64_t y);
function test, reference;

static uint64_t state = 0x243f6a8885a308d3;

/* Often a value at the edge of some width, since those tell signs and carries apart. */
static uint64_t draw(int round)
{
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    uint64_t edge = ((uint64_t)1 << (8 * (state >> 8 & 7) + 7)) * (state >> 12 & 3) - (state >> 16 & 1);
    return round % 2 && state & 1 ? edge : state;
}

uint64_t outside(uint64_t a, int8_t b, uint16_t c, uint64_t d, int32_t e, uint64_t f, uint8_t g, int64_t h, uint64_t i)
{
    return a + 3 * b + 5 * c + 7 * d + 11 * (int64_t)e + 13 * f + 17 * g + 19 * (uint64_t)h + 23 * i;
}

int main(void)
{
    static _Alignas(64) uint64_t ours[2 * BYTES / 8], theirs[2 * BYTES / 8];
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < 2 * BYTES / 8; i++)
            ours[i] = theirs[i] = draw(round);
        uint64_t x = draw(round), y = round % 7 ? draw(round) : x;
        /* The input is apart from the output, equal to it, or overlaps it. */
        size_t in = round % 5 == 3 ? 0 : round % 5 == 4 ? 32 : BYTES;
        uint8_t *a = (uint8_t *)ours, *b = (uint8_t *)theirs;
        uint64_t got = test(a, a + in, x, y), wanted = reference(b, b + in, x, y);
        for (size_t i = 0; i < 2 * BYTES; i++)
            if (a[i] != b[i])
                return printf("round %d: byte %zu is %02x, not %02x\n", round, i, a[i], b[i]), 1;
        if (got != wanted)
            return printf("round %d: returned %lx, not %lx\n", round, got, wanted), 1;
    }
    return 0;
}
