/* libsecp256k1's products, each as one function with a symbol. Compilers and limbsmith get this same
 * file. SECP(x) adds the library's prefix, which changes with the crate's version. Its inline
 * assembly is off unless USE_ASM_X86_64 is defined. */

#include "include/secp256k1.h"
#include "src/assumptions.h"
#include "src/field_impl.h"
#include "src/int128_impl.h"
#include "src/scalar_impl.h"

#define WHOLE __attribute__((flatten))

typedef SECP(scalar) scalar;

WHOLE void field_mul(uint64_t *r, const uint64_t *a, const uint64_t *restrict b) { SECP(fe_mul_inner)(r, a, b); }
WHOLE void field_square(uint64_t *r, const uint64_t *a) { SECP(fe_sqr_inner)(r, a); }
WHOLE void scalar_mul(scalar *r, const scalar *a, const scalar *b) { SECP(scalar_mul)(r, a, b); }
WHOLE void scalar_square(scalar *r, const scalar *a) { SECP(scalar_mul)(r, a, a); }
