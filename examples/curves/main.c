/* Runs the examples. Each line of input is an operation and two operands in hexadecimal, and each
 * line of output is the result, or "invalid". */

#include <stdio.h>
#include <string.h>

#include "examples.h"

enum { MOST = 1024 };

static size_t read_hex(uint8_t *out, const char *text) {
    size_t length = 0;
    while (sscanf(text + 2 * length, "%2hhx", &out[length]) == 1) length++;
    return length;
}

/* Returns the length of the result, or 0. */
static size_t run(const char *name, uint8_t *out, const uint8_t *a, size_t m, const uint8_t *b, size_t n) {
#define IS(text, lengths) (strcmp(name, text) == 0 && (lengths))
    if (IS("x25519", m == 32 && n == 32)) return x25519(out, a, b), 32;
    if (IS("p256", m == 32 && n == 64)) return p256_ecdh(out, a, b) ? 32 : 0;
    if (IS("secp256k1", m == 32 && n == 64)) return k256_ecdh(out, a, b) ? 32 : 0;
    if (IS("bls12-381", m == 96 && n == 32)) return bls12_381_fp2_power(out, a, b), 96;
    if (IS("bn254", m == 64 && n == 32)) return bn254_fp2_power(out, a, b), 64;
    if (IS("poseidon", m == 96 && n % 96 == 0)) return poseidon_rounds(out, a, b, n / 96), 96;
    if (IS("poly1305", m == 32)) return poly1305_mac(out, a, b, n), 16;
    return 0;
}

int main(void) {
    char name[16], first[2 * MOST + 2] = {0}, second[2 * MOST + 2] = {0};
    uint8_t a[MOST + 1], b[MOST + 1], out[96];
    while (scanf("%15s %2048s %2048s", name, first, second) == 3) {
        size_t length = run(name, out, a, read_hex(a, first), b, read_hex(b, second));
        for (size_t i = 0; i < length; i++) printf("%02x", out[i]);
        puts(length ? "" : "invalid");
        memset(first, 0, sizeof first);
        memset(second, 0, sizeof second);
    }
    return 0;
}
