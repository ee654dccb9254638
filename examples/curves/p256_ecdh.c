/* ECDH on P-256: windows of four bits, and complete formulas. */

#include "examples.h"
#include "lookup.h"
#include "p256/p256.h"

typedef struct { p256_fe x, y, z; } point;

#define XYZ(p) &(p).x, &(p).y, &(p).z

int p256_ecdh(uint8_t out[32], const uint8_t scalar[32], const uint8_t public_key[64]) {
    p256_fe x, y, left, right;
    int valid = p256_from_bytes_be(&x, public_key) & p256_from_bytes_be(&y, public_key + 32);
    p256_square(&left, &y);
    p256_curve_side(&right, &x);
    if (!valid || !p256_equal(&left, &right)) return 0;

    point multiples[16], sum, term;
    p256_zero(&sum.x);
    p256_one(&sum.y);
    p256_zero(&sum.z);
    multiples[0] = sum;
    for (int i = 1; i < 16; i++) p256_complete_add_mixed(XYZ(multiples[i]), XYZ(multiples[i - 1]), &x, &y);

    for (int i = 0; i < 64; i++) {
        for (int j = 0; j < 4; j++) p256_complete_double(XYZ(sum), XYZ(sum));
        LOOKUP(&term, multiples, scalar[i / 2] >> (i % 2 ? 0 : 4) & 15);
        p256_complete_add(XYZ(sum), XYZ(sum), XYZ(term));
    }
    p256_inv(&x, &sum.z);
    p256_mul(&x, &x, &sum.x);
    p256_to_bytes_be(out, &x);
    return 1 - p256_is_zero(&sum.z);
}
