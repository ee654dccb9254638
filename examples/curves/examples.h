/* Whole operations, each a short driver over fused formulas. The formulas are proved. The drivers
 * are tested, and checked for constant time. */

#include <stddef.h>
#include <stdint.h>

void x25519(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]);

/* ECDH on P-256 and on secp256k1. Numbers are big-endian, and a public key is x and then y. These
 * return 1 and the shared x, or 0 if the key is not on the curve or the result is at infinity. */
int p256_ecdh(uint8_t out[32], const uint8_t scalar[32], const uint8_t public_key[64]);
int k256_ecdh(uint8_t out[32], const uint8_t scalar[32], const uint8_t public_key[64]);

/* Numbers are little-endian from here on. An element of F_p^2 is its real part, then the other. */
void bls12_381_fp2_power(uint8_t *out, const uint8_t *base, const uint8_t exponent[32]);
void bn254_fp2_power(uint8_t *out, const uint8_t *base, const uint8_t exponent[32]);

/* Each round takes three constants of 32 bytes. */
void poseidon_rounds(uint8_t out[96], const uint8_t state[96], const uint8_t *constants, size_t rounds);

void poly1305_mac(uint8_t tag[16], const uint8_t key[32], const uint8_t *message, size_t length);
