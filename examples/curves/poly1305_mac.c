/* Poly1305 (RFC 8439). */

#include <string.h>

#include "examples.h"
#include "poly1305/poly1305.h"

void poly1305_mac(uint8_t tag[16], const uint8_t key[32], const uint8_t *message, size_t length) {
    uint8_t bytes[POLY1305_BYTES] = {0};
    poly1305_fe r, block, sum;
    for (int i = 0; i < 16; i++) bytes[i] = key[i] & (i % 4 == 3 ? 15 : i % 4 == 0 && i > 0 ? 252 : 255);
    poly1305_from_bytes(&r, bytes);
    poly1305_zero(&sum);
    while (length > 0) {
        size_t count = length < 16 ? length : 16;
        memset(bytes, 0, sizeof bytes);
        memcpy(bytes, message, count);
        bytes[count] = 1;
        poly1305_from_bytes(&block, bytes);
        poly1305_block(&sum, &sum, &block, &r);
        message += count;
        length -= count;
    }
    poly1305_to_bytes(bytes, &sum);
    unsigned carry = 0;
    for (int i = 0; i < 16; i++, carry >>= 8) {
        carry += (unsigned)bytes[i] + key[16 + i];
        tag[i] = (uint8_t)carry;
    }
}
