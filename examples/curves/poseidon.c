/* Full rounds in the style of Poseidon2, over bn254's scalar field. A hash needs more than this. */

#include "bn254_scalar/bn254_scalar.h"
#include "examples.h"

void poseidon_rounds(uint8_t out[96], const uint8_t state[96], const uint8_t *constants, size_t rounds) {
    bn254_scalar_fe x[3], c[3];
    for (int i = 0; i < 3; i++) bn254_scalar_from_bytes(&x[i], state + 32 * i);
    for (; rounds > 0; rounds--, constants += 96) {
        for (int i = 0; i < 3; i++) bn254_scalar_from_bytes(&c[i], constants + 32 * i);
        bn254_scalar_full_round(&x[0], &x[1], &x[2], &x[0], &x[1], &x[2], &c[0], &c[1], &c[2]);
    }
    for (int i = 0; i < 3; i++) bn254_scalar_to_bytes(out + 32 * i, &x[i]);
}
