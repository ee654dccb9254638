/* The ways in which people write straight-line arithmetic. Every function is imported and tested. */
#include <stdint.h>
#include <string.h>

typedef uint64_t u64;
typedef unsigned __int128 u128;
typedef unsigned long long ull;

/* Each add_* and sub_* is one chain of four instructions. */
u64 add_wide(u64 *r, const u64 *a, const u64 *b) {
    u128 t = 0;
    for (int i = 0; i < 4; i++) { t += (u128)a[i] + b[i]; r[i] = t; t >>= 64; }
    return t;
}
u64 add_compared(u64 *r, const u64 *a, const u64 *b) {
    u64 c = 0;
    for (int i = 0; i < 4; i++) { u64 s = a[i] + b[i], t = s + c; c = (s < a[i]) | (t < s); r[i] = t; }
    return c;
}
u64 add_builtin(u64 *r, const u64 *a, const u64 *b) {
    ull c = 0;
    for (int i = 0; i < 4; i++) r[i] = __builtin_addcll(a[i], b[i], c, &c);
    return c;
}
u64 add_intrinsic(ull *r, const u64 *a, const u64 *b) {
    unsigned char c = 0;
    for (int i = 0; i < 4; i++) c = __builtin_ia32_addcarryx_u64(c, a[i], b[i], &r[i]);
    return c;
}
u64 sub_wide(u64 *r, const u64 *a, const u64 *b) {
    u64 c = 0;
    for (int i = 0; i < 4; i++) { u128 t = (u128)a[i] - b[i] - c; r[i] = t; c = (t >> 64) & 1; }
    return c;
}
u64 sub_signed(u64 *r, const u64 *a, const u64 *b) {
    __int128 t = 0;
    for (int i = 0; i < 4; i++) { t += (__int128)a[i] - b[i]; r[i] = t; t >>= 64; }
    return -t;
}
static void borrow(u64 *out, unsigned char *next, unsigned char c, u64 a, u64 b) {
    __int128 t = (a - (__int128)c) - b;
    signed char high = t >> 64;
    *out = t & UINT64_MAX;
    *next = 0 - high;
}
u64 sub_narrowed(u64 *r, const u64 *a, const u64 *b) {
    unsigned char c = 0;
    for (int i = 0; i < 4; i++) borrow(r + i, &c, c, a[i], b[i]);
    return c;
}
u64 sub_overflow(u64 *r, const u64 *a, const u64 *b) {
    u64 c = 0;
    for (int i = 0; i < 4; i++) { u64 d; c = __builtin_sub_overflow(a[i], b[i], &d) + __builtin_sub_overflow(d, c, r + i); }
    return c;
}

typedef struct { u64 limb[3]; } number;
typedef struct tagged { uint8_t tag; uint32_t low : 5, high : 11; number value; struct tagged *next; } tagged;

static u64 barrier(u64 a) { __asm__("" : "+r"(a) : :); return a; }
static number doubled(number a) { for (u64 *p = a.limb; p != a.limb + 3; p++) *p *= 2; return a; }

void product(u64 *r, const number *a, const number *b) {
    u64 t[6] = {0};
    for (int i = 0; i < 3; i++) {
        u64 c = 0;
        for (int j = 0; j < 3; j++) { u128 s = (u128)a->limb[i] * b->limb[j] + t[i + j] + c; t[i + j] = s; c = s >> 64; }
        t[i + 3] = c;
    }
    memcpy(r, t, sizeof t);
}
void column(u64 *r, const u64 *a) {
    u64 c0 = 0, c1 = 0, c2 = 0;
    for (int i = 0; i < 3; i++) {
        u128 t = (u128)a[i] * a[5 - i];
        u64 low = t, high = t >> 64;
        c0 += low; high += c0 < low; c1 += high; c2 += c1 < high;
    }
    r[0] = c0; r[1] = c1; r[2] = c2;
}
int64_t signed_products(int64_t *r, int64_t u, int32_t v, signed char w) {
    __int128 t = (__int128)u * r[0] + (__int128)v * r[1] - (__int128)w * 77;
    r[0] = t & (UINT64_MAX >> 2);
    r[1] = t >> 62;
    return (t < 0) + (u > v) + u / 10 + v % 7 + (uint32_t)v / 3 + u / -8;
}
void selected(u64 *r, const u64 *a, const u64 *b, _Bool c) {
    u64 mask = -(u64)c;
    r[0] = (barrier(mask) & a[0]) | (barrier(~mask) & b[0]);
    r[1] = a[1] ^ (mask & (a[1] ^ b[1]));
    u64 x = a[2], y = b[2];
    if (x > y && c) r[2] = x - y; else if (x == 3 || y == 0) r[2] = 7; else r[2] = c ? y : ~x;
}
short early_return(const uint16_t *a, int n) {
    if (a[0] < a[1]) return -1;
    for (int i = 0; i < 3; i++) if (n >> i & 1) n += a[i & 1];
    return n;
}
void structures(tagged *restrict r, const tagged *a) {
    static const uint16_t table[2][3] = {{1, 2, 3}, {4, 5, 600}};
    tagged t;
    t.tag = a->tag + table[1][2] + "text"[2];
    t.low = a->high;
    t.high = a->low;
    t.value = doubled(a->value);
    t.next = 0;
    r->tag = t.tag; r->low = t.low; r->high = t.high; r->value = t.value;
}
void bytes(uint8_t *out, const uint8_t *in, uint32_t *restrict state) {
    u64 word; uint32_t half;
    memcpy(&word, in + 3, 8);
    memcpy(&half, in, 4);
    word = __builtin_bswap64(word) ^ __builtin_rotateleft32(half, 7) ^ in[12];
    memset(out, in[11], 13);
    memcpy(out + 1, &word, 7);
    state[2] += __builtin_bswap32(state[0]);
}
u64 many(u64 a, int b, u64 c, uint8_t d, u64 e, void *unused, u64 g, short h, const u64 *p) {
    long i; int j;
    int over = __builtin_mul_overflow(a, c, &e) + 2 * __builtin_add_overflow((long)g, (long)*p, &i) + 4 * __builtin_mul_overflow(b, (int)h, &j);
    return e + d + i + j + over;
}
void very_wide(u64 *r, u128 a) {
    unsigned _BitInt(128) x = a;
    u128 y = x * x + (x >> 70) + (x << 3) - (x < (u128)r[2] << 9);
    y = (y >> (x & 127)) + ((int32_t)r[0] >> (r[1] & 31)) + __builtin_rotateleft64(r[1], r[0]) + (r[2] << (x & 63));
    memcpy(r, &y, 16);
}
