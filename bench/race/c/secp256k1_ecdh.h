/* libsecp256k1's ECDH, from a public key's bytes to the shared x. SECP(x) names its functions. */

#include <stdlib.h>
#include <string.h>

extern const void *const SECP(context_static);
int SECP(ec_pubkey_parse)(), SECP(ecdh)();

void SECP(default_illegal_callback_fn)(void) { abort(); }
void SECP(default_error_callback_fn)(void) { abort(); }

static int copy_x(unsigned char *out, const unsigned char *x) {
    memcpy(out, x, 32);
    return 1;
}

static void ECDH(void *out, const void *scalar, const uint8_t point[65]) {
    unsigned char key[64];
    SECP(ec_pubkey_parse)(SECP(context_static), key, point, (size_t)65);
    SECP(ecdh)(SECP(context_static), out, key, scalar, copy_x, NULL);
}
#define ECDH ECDH
