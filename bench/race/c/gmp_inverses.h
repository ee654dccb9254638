/* GMP's two inversions, on the modulus P of N limbs. */

#include <gmp.h>
#include <string.h>

static inline void gmp_secret(uint64_t *r, const uint64_t *a) {
    mp_limb_t copy[N], scratch[8 * N];
    memcpy(copy, a, sizeof copy);
    mpn_sec_invert(r, copy, P, N, 2 * BITS, scratch);
}

static inline void gmp_variable(uint64_t *r, const uint64_t *a) {
    static mpz_t inverse;
    mpz_t operand, modulus;
    mpz_invert(inverse, mpz_roinit_n(operand, a, N), mpz_roinit_n(modulus, P, N));
    for (int i = 0; i < N; i++) r[i] = mpz_getlimbn(inverse, i);
}
