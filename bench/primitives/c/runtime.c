/* Takes the place of libsodium's runtime.c, so that each implementation of a primitive can be run.
 * `cpu_level` hides the extensions above a level. It starts as $CPU_LEVEL. */

#include <stdlib.h>

int cpu_level;

int _sodium_runtime_get_cpu_features(void) {
    const char *level = getenv("CPU_LEVEL");
    cpu_level = level ? atoi(level) : 0;
    return 0;
}

#define HAS(name, level, feature) \
    int sodium_runtime_has_##name(void) { return cpu_level >= level && __builtin_cpu_supports(feature); }
#define LACKS(name) \
    int sodium_runtime_has_##name(void) { return 0; }

HAS(sse2, 1, "sse2") HAS(sse3, 1, "sse3")
HAS(ssse3, 2, "ssse3")
HAS(sse41, 3, "sse4.1")
HAS(avx, 4, "avx") HAS(avx2, 4, "avx2") HAS(pclmul, 4, "pclmul") HAS(aesni, 4, "aes")
LACKS(avx512f) LACKS(rdrand) LACKS(neon) LACKS(armcrypto)
