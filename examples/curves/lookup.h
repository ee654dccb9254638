/* Reading a table at a secret index. */

#include <stddef.h>
#include <stdint.h>

/* Copies entry `index` of `count`, each of `words` words, by reading them all. */
static inline void lookup(void *out, const void *table, size_t words, size_t count, uint64_t index) {
    typedef uint64_t pair __attribute__((vector_size(16), aligned(8), may_alias));
    pair sum[8] = {{0}};
    for (size_t entry = 0; entry < count; entry++) {
        uint64_t mask = (uint64_t)((int64_t)((entry ^ index) - 1) >> 63);
        /* Hides that the mask has two values, or a compiler may branch on it. */
        __asm__("" : "+r"(mask));
#pragma GCC unroll 8
        for (size_t i = 0; i < words / 2; i++)
            sum[i] |= ((const pair *)table)[entry * words / 2 + i] & mask;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < words / 2; i++) ((pair *)out)[i] = sum[i];
}

#define LOOKUP(out, table, index)                                                         \
    do {                                                                                  \
        _Static_assert(sizeof *(out) % 16 == 0 && sizeof *(out) <= 128, "pairs of words"); \
        lookup(out, table, sizeof *(out) / 8, sizeof(table) / sizeof *(out), index);      \
    } while (0)
