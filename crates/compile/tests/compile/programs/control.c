/* Loops, branches, calls, stack arrays, tables and copies. */
#include <immintrin.h>
#include <stdint.h>
#include <string.h>

#define APART __attribute__((noinline)) static

uint64_t outside(uint64_t, int8_t, uint16_t, uint64_t, int32_t, uint64_t, uint8_t, int64_t, uint64_t);

static const uint16_t table[7] = {3, 1, 4, 1, 5, 9, 2};
static const char *const words[] = {"limb", &"smith"[1], "anvil"};
static uint32_t calls = 5;

struct pair { uint64_t low, high; };
struct block { uint32_t word[11]; };

APART struct pair mix(struct pair p) { return (struct pair){p.high ^ p.low << 1, p.low + calls++}; }
APART struct block shift(struct block b, int n) { b.word[n] += b.word[10 - n]; return b; }
static uint64_t twice(uint64_t x) { return 2 * x; }
static uint64_t square(uint64_t x) { return x * x; }
static uint64_t (*const steps[])(uint64_t) = {twice, square, twice};

APART uint64_t many(uint64_t a, uint32_t b, uint64_t c, uint8_t d, uint64_t e, uint64_t f, int16_t g, uint64_t h)
{
    for (unsigned i = 0; i < d % 5; i++) {
        uint64_t t = outside(h, g, f, e, d, c, b, a, i);
        a = b, b = c, c = e, e = f, f = h, h = t;
    }
    return a ^ b ^ c ^ e ^ f ^ h ^ g;
}

APART uint64_t machine(const uint8_t *code, size_t length, uint64_t a, uint64_t b)
{
    for (size_t at = 0; at < length; at++)
        switch (code[at] % 11) {
        case 0: a += b; break;
        case 1: case 7: b ^= a >> 3; /* falls through */
        case 2: a = steps[b % 3](a); break;
        case 3: { uint64_t t = a; a = b; b = t; break; }
        case 4: if (a & 1) goto again; continue;
        case 5: while (b & 3) { b >>= 1; again: a += table[b % 7]; } break;
        case 9: if (a % 32 == 0) return b; break;
        default: b += words[a % 3][b % 4];
        }
    return a - b;
}

/* More values than registers, carried around a loop that permutes them. */
APART void crowd(uint8_t *out, const uint8_t *in, unsigned rounds)
{
    uint64_t s[24];
    memcpy(s, in, sizeof s);
    while (rounds--) {
        uint64_t t[24];
#pragma clang loop unroll(full)
        for (int i = 0; i < 24; i++)
            t[i] = i % 3 ? s[(5 * i + 1) % 24] : (s[i] >> (s[23 - i] & 63)) + (uint64_t)((unsigned __int128)s[(i + 7) % 24] * s[i / 2] >> 64);
        memcpy(s, t, sizeof s);
    }
    memcpy(out, s, sizeof s);
}

APART void carry_chain(unsigned long long *r, const unsigned long long *a, const unsigned long long *b)
{
    unsigned char c = 0;
    for (int i = 0; i < 4; i++) c = _addcarry_u64(c, a[i], b[i], r + i);
    for (int i = 0; i < 4; i++) c = _subborrow_u64(c, a[i + 4], b[i], r + 4 + i);
    r[8] = c;
}

/* What the vectorizers take. */
APART void loops(uint8_t *out, const uint8_t *in, size_t n)
{
    int16_t *r = (int16_t *)(out + 512);
    const int16_t *a = (const int16_t *)in;
    uint32_t sum = 0;
    uint8_t any = 0;
    for (size_t i = 0; i < n; i++) out[i] ^= in[i + 1];
    for (size_t i = 0; i < n; i++) r[i] = (a[i] * 1441 - (int16_t)(a[i] * 62209u) * 3329) >> 16;
    for (size_t i = 0; i < n; i++) r[i + 256] = a[i] < 0 ? a[i] + 3329 : a[2 * i];
    for (size_t i = 0; i < n; i++) sum += in[i] * in[i + 3], any |= in[i] ^ out[i];
    for (size_t i = 0; i < n; i++) out[1536 + 3 * i] = a[i], out[1537 + 3 * i] = a[i] >> 8, out[1538 + 3 * i] = in[i] >> 3;
    for (size_t i = 0; i < n; i++) out[2200 + i] = a[i] * (int16_t)sum >> 11;
    memcpy(out + 300, &sum, 4), out[304] = any;
}

/* Words as portable code reads and writes them. */
APART void bytewise(uint8_t *out, const uint8_t *in, uint64_t x)
{
    uint64_t big = 0;
    for (int i = 0; i < 8; i++) big = big << 8 | in[i];
    for (int i = 0; i < 4; i++) out[i] = x >> (32 + 8 * i);
    uint32_t little = in[1] | in[2] << 8 | in[3] << 16 | (uint32_t)in[4] << 24;
    uint8_t first = in[9];
    out[9] = 7;
    uint32_t split = first << 8 | in[10], gapped = in[20] << 8 | in[22];
    for (int i = 7; i >= 0; i--, big >>= 8) out[16 + i] = big + (i == 0 && x == 1);
    out[30] = little >> 8, out[31] = little, out[32] = split, out[33] = in[32], out[34] = split >> 8;
    out[36] = gapped, out[38] = gapped >> 8;
}

uint64_t test(uint8_t *out, const uint8_t *in, uint64_t x, uint64_t y)
{
    _Alignas(64) uint8_t buffer[700];
    struct block b;
    memset(buffer, x, sizeof buffer);
    memcpy(buffer + y % 16, in, x % 200);
    memmove(buffer + 3, buffer, 45);
    memset(buffer + 300, 0, 27);
    memcpy(&b, buffer + 1, sizeof b);
    b = shift(b, y % 11);
    struct pair p = mix((struct pair){x, y});
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    crowd(out + 3072, in, x % 4);
    carry_chain((void *)(out + 3328), (const void *)in, (const void *)(in + 64));
    loops(out, in, y % 200);
    bytewise(out, in, x);
    memcpy(out + 4096, buffer, sizeof buffer), memcpy(out + 5000, &b, sizeof b);
    return machine(in, y % 40, p.low, p.high) + many(x, y, p.low, x >> 8, p.high, 9, y >> 5, 11) + (uintptr_t)buffer % 64;
}
