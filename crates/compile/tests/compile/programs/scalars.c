/* Every integer operation at every width. */
#include <stdint.h>
#include <string.h>

#define PUT(value) do { __typeof__(value) v_ = (value); memcpy(out, &v_, sizeof v_); out += sizeof v_; } while (0)
typedef unsigned __int128 u128;

#define ARITHMETIC(name, U, S, BITS) \
    __attribute__((noinline)) static uint8_t *name(uint8_t *out, U a, U b) { \
        unsigned n = b % BITS; \
        PUT((U)(a + b)); PUT((U)(a - b)); PUT((U)(1u * a * b)); PUT((U)(a * 9u)); PUT((U)(a * 1000003u)); \
        PUT((U)(a & ~b)); PUT((U)(a | 0x55)); PUT((U)(a ^ b)); PUT((U)-a); PUT((U)~a); \
        PUT((U)(a << n)); PUT((U)(a >> n)); PUT((S)((S)a >> n)); \
        PUT((U)(a << 3)); PUT((U)(a >> (BITS - 3))); PUT((S)((S)a >> 5)); PUT((S)((S)a >> (BITS - 1))); \
        PUT((U)(a << 5 | a >> (BITS - 5))); PUT((U)(a << n | a >> (-n % BITS))); PUT((U)(a >> n | a << (-n % BITS))); \
        PUT((U)(a << 3 | b >> (BITS - 3))); \
        PUT((uint8_t)(a == b)); PUT((uint8_t)(a < b)); PUT((uint8_t)((S)a <= (S)b)); PUT((uint8_t)((S)a > 7)); \
        PUT((U)(a < b ? a : b)); PUT((S)((S)a > (S)b ? a : b)); PUT((U)((S)a < 0 ? -a : a)); PUT((U)-(a >= b)); \
        PUT((U)(a > b ? a - b : 0)); PUT((U)((U)(a + b) < a ? -1 : a + b)); PUT((U)(a & 4 ? b : 77)); \
        U r; PUT((uint8_t)__builtin_add_overflow(a, b, &r)); PUT(r); PUT((uint8_t)__builtin_sub_overflow(b, a, &r)); PUT(r); \
        PUT((u128)a); PUT((__int128)(S)b); \
        return out; \
    }
#define DIVISION(name, U, S) \
    __attribute__((noinline)) static uint8_t *name(uint8_t *out, U a, U b) { \
        PUT((U)(a / (b | 1))); PUT((U)(b % (a | 1))); PUT((S)((S)a / (S)((U)(b >> 1) | 1))); PUT((S)((S)b % (S)((U)(a >> 1) | 1))); \
        PUT((U)(a / 7)); PUT((U)(b % 10)); PUT((S)((S)a / 8)); PUT((S)((S)b / -7)); PUT((S)((S)a % 100)); PUT((U)(b / 3329)); \
        U r; PUT((uint8_t)__builtin_mul_overflow(a, b, &r)); PUT(r); \
        S s; PUT((uint8_t)__builtin_add_overflow((S)a, (S)b, &s)); PUT(s); PUT((uint8_t)__builtin_mul_overflow((S)a, (S)b, &s)); \
        return out; \
    }

ARITHMETIC(bytes, uint8_t, int8_t, 8)
ARITHMETIC(halves, uint16_t, int16_t, 16)
ARITHMETIC(words, uint32_t, int32_t, 32)
ARITHMETIC(longs, uint64_t, int64_t, 64)
ARITHMETIC(pairs, u128, __int128, 128)
DIVISION(divide8, uint8_t, int8_t)
DIVISION(divide16, uint16_t, int16_t)
DIVISION(divide32, uint32_t, int32_t)
DIVISION(divide64, uint64_t, int64_t)

struct fields { uint32_t a : 3; int32_t b : 17; uint64_t c : 20; } __attribute__((packed));

uint64_t test(uint8_t *out, const uint8_t *in, uint64_t x, uint64_t y)
{
    u128 p, q;
    struct fields f;
    memcpy(&p, in, 16), memcpy(&q, in + 16, 16), memcpy(&f, in + 32, sizeof f);
    out = pairs(longs(words(halves(bytes(out, x, y), x, y), x, y), x, y), p, x & 1 ? q : p);
    out = divide64(divide32(divide16(divide8(out, x, y), x, y), x, y), x, y);
    PUT((u128)x * y + p); PUT((__int128)(int64_t)x * (int64_t)y >> 51); PUT(p / (q | 1));
    PUT(__builtin_bswap16(x)); PUT(__builtin_bswap32(x)); PUT(__builtin_bswap64(x)); PUT(__builtin_bitreverse32(y));
    PUT(__builtin_popcountll(x)); PUT(__builtin_popcount(y)); PUT(x ? __builtin_clzll(x) : 64); PUT(__builtin_ctz(y | 256));
    PUT(__builtin_clz(y | 1)); PUT(y ? __builtin_ctzll(y) : 64);
    f.b += f.a, f.c ^= x;
    PUT(f); PUT((int)f.b);
    PUT((unsigned _BitInt(72))p * 3 >> 40 == 0); PUT((int64_t)((_BitInt(33))x >> 2));
    uint32_t hidden = x;
    __asm__ volatile("" : "+r"(hidden) : : "memory");
    return hidden;
}
