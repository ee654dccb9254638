/* X25519 (RFC 7748). */

#include <string.h>

#include "curve25519/curve25519.h"
#include "examples.h"

void x25519(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]) {
    uint8_t k[32], u[32];
    memcpy(k, scalar, 32);
    k[0] &= 248;
    k[31] |= 64;
    memcpy(u, point, 32);
    u[31] &= 127;

    curve25519_fe x1, x2, z2, x3, z3;
    curve25519_from_bytes(&x1, u);
    curve25519_one(&x2);
    curve25519_zero(&z2);
    x3 = x1;
    z3 = x2;
    uint64_t previous = 0;
    for (int i = 254; i >= 0; i--) {
        uint64_t bit = k[i / 8] >> (i % 8) & 1;
        curve25519_ladder_step(&x2, &z2, &x3, &z3, &x1, &x2, &z2, &x3, &z3, bit ^ previous);
        previous = bit;
    }
    /* The last bit is 0, so no swap is pending. */
    curve25519_inv(&z2, &z2);
    curve25519_mul(&x2, &x2, &z2);
    curve25519_to_bytes(out, &x2);
}
