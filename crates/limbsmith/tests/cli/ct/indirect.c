/* Leaks that an instruction's operands do not show. */

#include <cpuid.h>
#include <errno.h>
#include <immintrin.h>
#include <string.h>
#include <sys/random.h>

volatile int sink;

static void quiet(int secret) { sink = secret; }
static void leaky(int secret) { if (secret & 1) sink = 1; }

void masked_words(int *key, const __m128i *mask) {
    _mm_maskstore_epi32(key, _mm_loadu_si128(mask), _mm_setzero_si128());
    leaky(*(volatile int *)key);
}

void masked_bytes(char *key, const __m128i *mask) {
    _mm_maskmoveu_si128(_mm_setzero_si128(), _mm_loadu_si128(mask), key);
    leaky(*(volatile int *)key);
}

void subleaf(unsigned secret) {
    unsigned a, b, c, d;
    __cpuid_count(7, secret, a, b, c, d);
    leaky(b);
}

void first_leaf(unsigned secret) {
    unsigned a, b, c, d;
    __cpuid_count(1, secret, a, b, c, d);
    leaky(b);
}

void behind_errno(int secret, unsigned flags) {
    char bytes[8];
    errno = 0;
    if (getrandom(bytes, 8, flags) < 0 && errno == EINVAL) leaky(secret);
}

static struct methods { void (*run)(int); } methods = {quiet};
static __attribute__((noipa)) void pick(struct methods *m) { m->run = leaky; }
void start(void) { pick(&methods); }
void through_member(int secret) { methods.run(secret); }

void (*table[2])(int) = {quiet, quiet};
void set(int i) { table[i] = leaky; }
void through_table(int secret) { table[1](secret); }

int fixed_comparison(const void *a, const void *b) { return memcmp(a, b, 32); }
size_t length(const char *text) { return strlen(text); }
