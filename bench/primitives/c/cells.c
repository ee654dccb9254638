/* The timed calls. Each works on a message of 4 KiB, but for the NTT. */

#include <sodium.h>

#include "fips202.h"
#include "ntt.h"

extern int cpu_level;
int _crypto_stream_chacha20_pick_best_implementation(void);
int _crypto_onetimeauth_poly1305_pick_best_implementation(void);
int _crypto_generichash_blake2b_pick_best_implementation(void);
int _crypto_aead_aegis128l_pick_best_implementation(void);
int _crypto_aead_aegis256_pick_best_implementation(void);

/* The caller's memory has 16 KiB, and moves as the race goes on. */
enum { LENGTH = 4096 };
#define IN (memory + 128)
#define OUT (memory + 2 * LENGTH + 1024)
#define KEY memory
#define NONCE (memory + 64)

#define CELL(name, call) void cell_##name(unsigned char *memory) { call; }
#define AT(level, primitive) cpu_level = level, _crypto_##primitive##_pick_best_implementation()
#define CHACHA20(level) (AT(level, stream_chacha20), crypto_stream_chacha20_xor(OUT, IN, LENGTH, NONCE, KEY))
#define POLY1305(level) (AT(level, onetimeauth_poly1305), crypto_onetimeauth(OUT, IN, LENGTH, KEY))
#define BLAKE2B(level) (AT(level, generichash_blake2b), crypto_generichash(OUT, 64, IN, LENGTH, NULL, 0))
#define SEAL(aead) crypto_aead_##aead##_encrypt(OUT, NULL, IN, LENGTH, NULL, 0, NULL, NONCE, KEY)

CELL(chacha20_reference, CHACHA20(0))
CELL(chacha20_ssse3, CHACHA20(2))
CELL(chacha20_avx2, CHACHA20(4))
CELL(poly1305_reference, POLY1305(0))
CELL(poly1305_sse2, POLY1305(1))
CELL(blake2b_reference, BLAKE2B(0))
CELL(blake2b_avx2, BLAKE2B(4))
CELL(sha256, crypto_hash_sha256(OUT, IN, LENGTH))
CELL(sha512, crypto_hash_sha512(OUT, IN, LENGTH))
CELL(aes256gcm, SEAL(aes256gcm))
CELL(aegis128l, (AT(4, aead_aegis128l), SEAL(aegis128l)))
CELL(aegis256, (AT(4, aead_aegis256), SEAL(aegis256)))
CELL(keccak, sha3_256(OUT, IN, LENGTH))
CELL(ntt, PQCLEAN_MLKEM768_CLEAN_ntt((int16_t *)OUT))
