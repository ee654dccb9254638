/* libsecp256k1 keeps its field arithmetic static, so this gives it symbols. FE(x) names its
 * functions, whose prefix changes with the crate's version. */

#include "include/secp256k1.h"
#include "src/assumptions.h"
#include "src/field_impl.h"
#include "src/int128_impl.h"

typedef FE() fe;

void secp_mul(fe *r, const fe *a, const fe *b) { FE(_mul)(r, a, b); }
void secp_square(fe *r, const fe *a) { FE(_sqr)(r, a); }
void secp_inv(fe *r, const fe *a) { FE(_inv)(r, a); }
int secp_sqrt(fe *r, const fe *a) { return FE(_sqrt)(r, a); }

void secp_lazy_add(fe *r, const fe *a, const fe *b) {
    fe sum = *a;
    FE(_add)(&sum, b);
    *r = sum;
}

void secp_lazy_sub(fe *r, const fe *a, const fe *b) {
    fe difference;
    FE(_negate)(&difference, b, 1);
    FE(_add)(&difference, a);
    *r = difference;
}

void secp_add(fe *r, const fe *a, const fe *b) {
    secp_lazy_add(r, a, b);
    FE(_normalize_weak)(r);
}

void secp_sub(fe *r, const fe *a, const fe *b) {
    secp_lazy_sub(r, a, b);
    FE(_normalize_weak)(r);
}
