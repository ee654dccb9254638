/* Functions that leak in each known way, and functions like them that do not. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <valgrind/memcheck.h>

#define APART __attribute__((noinline))
#define ROW(n) n * 7, n * 11 + 1, n * 13 + 2, n * 17 + 3
#define ROWS(n) ROW(n), ROW(n + 1), ROW(n + 2), ROW(n + 3)
#define PAGE(n) ROWS(n), ROWS(n + 4), ROWS(n + 8), ROWS(n + 12)
static const uint32_t table[256] = {PAGE(0), PAGE(16), PAGE(32), PAGE(48)};
volatile int sink;

void table_round(uint32_t out[16], const uint8_t text[16], const uint8_t key[16]) {
    for (int i = 0; i < 16; i++) out[i] = table[text[i] ^ key[i]];
}

APART int early_exit(const uint8_t *a, const uint8_t *b, size_t n) {
    for (size_t i = 0; i < n; i++)
        if (a[i] != b[i]) return 0; /* the comparison */
    return 1;
}

int check_tag(const uint8_t *a, const uint8_t *b) { return 3 * early_exit(a, b, 16); }

int library_compare(const uint8_t *a, const uint8_t *b, size_t n) { return memcmp(a, b, n) == 0; }

APART uint64_t multiply(uint64_t a, uint64_t b) { sink = 0; return a * b; }

uint64_t square_and_multiply(uint64_t base, uint64_t exponent) {
    uint64_t power = 1;
    for (int i = 63; i >= 0; i--) {
        power = multiply(power, power);
        if (exponent >> i & 1) power = multiply(power, base);
    }
    return power;
}

void compress(uint8_t out[8], const int16_t in[8]) {
    for (int i = 0; i < 8; i++) out[i] = (((uint16_t)in[i] << 1) + 3329 / 2) / 3329 & 1;
}

/* Clang sees that the mask is all ones or all zeros, and chooses between two addresses or paths. */
void masked_copy(uint64_t *out, const uint64_t *a, const uint64_t *b, uint64_t bit, size_t n) {
    uint64_t mask = -(bit & 1);
    for (size_t i = 0; i < n; i++) out[i] = (a[i] & mask) | (b[i] & ~mask);
}

uint32_t rare(const uint8_t key[16], uint32_t mode) { return mode == 0x5eed1e55 ? table[key[3]] : key[0]; }

void secret_length(uint8_t out[64], const uint8_t in[64], const uint8_t *length) { memcpy(out, in, *length & 63); }

void through_memory(const uint8_t key[32], size_t n) {
    volatile uint8_t copy[32] = {0};
    copy[n & 31] = key[0];
    if (copy[7]) sink = 1;
}

struct state { uint8_t key[32]; uint64_t length; const uint8_t *data; };

uint8_t mixed(const struct state *state) {
    uint8_t sum = 0;
    for (uint64_t i = 0; i < state->length; i++) sum += state->key[i & 31] ^ state->data[i];
    return sum;
}

void buffered(uint8_t *out, const uint8_t *in, size_t n, const uint8_t key[64]) {
    _Alignas(64) volatile uint8_t block[64];
    for (; n >= 64; n -= 64, in += 64, out += 64)
        for (int i = 0; i < 64; i++) out[i] = in[i] ^ key[i];
    for (size_t i = 0; i < n; i++) block[i] = in[i];
    for (size_t i = 0; i < n; i++) out[i] = block[i] ^ key[i];
}

uint64_t cases(uint64_t x, unsigned which, uint64_t y) {
    switch (which) {
    case 0: sink = 3; return x + 1;
    case 1: sink = 9; return x * x;
    case 2: return x ^ x >> 7;
    case 3: sink = 4; return x << 3;
    case 4: return table[y & 255];
    case 5: return ~x;
    case 6: sink = 1; return x - 9;
    }
    return 0;
}

static uint32_t careful(uint32_t x) { return x * 7; }
static uint32_t hasty(uint32_t x) { return table[x & 255]; }
static uint32_t (*chosen)(uint32_t) = careful;
void choose(int fast) { if (fast) chosen = hasty; }
uint32_t dispatched(uint32_t x) { return chosen(x) + 1; }

static void *resolve(void) { return sink ? (void *)hasty : (void *)careful; }
uint32_t indirect(uint32_t) __attribute__((ifunc("resolve")));
uint32_t calls_indirect(uint32_t x) { return indirect(x) + 1; }

void declassified(const uint8_t tag[16]) {
    uint8_t difference = 0;
    for (int i = 0; i < 16; i++) difference |= tag[i];
    VALGRIND_MAKE_MEM_DEFINED(&difference, 1);
    if (difference) sink = 1;
}

void elsewhere(const uint8_t *);
void calls_unknown(const uint8_t *key) { elsewhere(key); sink = 1; }
void calls_argument(void (*callback)(void)) { callback(); sink = 1; }
void stores_anywhere(uint8_t out[16], size_t i, uint8_t key) { out[i] = key; }
