#include "poly1305.h"

/* Modulo 2^130 - 5, the square of 2^65 is 5. */
int main(void) {
    const uint8_t two_to_the_65[POLY1305_BYTES] = {[8] = 2};
    poly1305_fe x, five;
    poly1305_from_bytes(&x, two_to_the_65);
    poly1305_square(&x, &x);
    poly1305_from_u64(&five, 5);
    return poly1305_equal(&x, &five) ? 0 : 1;
}
