/* ECDH on secp256k1, by libsecp256k1's method: the scalar is split in two by the curve's
 * endomorphism, and each half is read as 26 odd digits of five bits. */

#include "examples.h"
#include "lookup.h"
#include "secp256k1/secp256k1.h"
#include "secp256k1_scalar/secp256k1_scalar.h"

typedef secp256k1_fe fe;
typedef secp256k1_scalar_fe scalar_fe;
typedef struct { fe x, y; } affine;
typedef struct { fe x, y, z; } jacobian;

#define XY(p) &(p).x, &(p).y
#define XYZ(p) XY(p), &(p).z

/* s * g / 2^384, rounded. */
static void scale(scalar_fe *out, const uint64_t s[4], const uint64_t g[4]) {
    uint64_t product[10] = {0};
    for (int i = 0; i < 4; i++) {
        unsigned __int128 sum = 0;
        for (int j = 0; j < 4; j++) {
            sum += (unsigned __int128)s[i] * g[j] + product[i + j];
            product[i + j] = (uint64_t)sum;
            sum >>= 64;
        }
        product[i + 4] = (uint64_t)sum;
    }
    scalar_fe half;
    secp256k1_scalar_from_u64(&half, product[5] >> 63);
    secp256k1_scalar_from_bytes(out, (const uint8_t *)&product[6]);
    secp256k1_scalar_add(out, out, &half);
}

static void split(uint8_t halves[2][32], const uint8_t scalar[32]) {
    /* 2^384 / n times the second coordinates of the lattice's short basis. */
    static const uint64_t g[2][4] = {
        {0xe893209a45dbb031, 0x3daa8a1471e8ca7f, 0xe86c90e49284eb15, 0x3086d221a7d46bcd},
        {0x1571b4ae8ac47f71, 0x221208ac9df506c6, 0x6f547fa90abfe4c4, 0xe4437ed6010e8828}};
    scalar_fe s, v[2];
    uint64_t words[4];
    secp256k1_scalar_from_bytes_be(&s, scalar);
    secp256k1_scalar_recentre(&s, &s);
    secp256k1_scalar_to_bytes((uint8_t *)words, &s);
    for (int i = 0; i < 2; i++) scale(&v[i], words, g[i]);
    secp256k1_scalar_split(&v[0], &v[1], &s, &v[0], &v[1]);
    for (int i = 0; i < 2; i++) secp256k1_scalar_to_bytes(halves[i], &v[i]);
}

/* P, 3P, ..., 31P, all with the same z. No formula uses the curve's constant, so they can pass
 * for affine points of another curve until the end. */
static void odd_multiples(affine table[16], fe *z, const affine *p) {
    jacobian twice, sum;
    fe ratios[16];
    secp256k1_one(&sum.z);
    secp256k1_jacobian_double(XYZ(twice), XY(*p), &sum.z);
    secp256k1_rescale(XY(table[0]), XY(*p), &twice.z);
    for (int i = 1; i < 16; i++)
        secp256k1_table_step(XY(table[i]), &sum.z, &ratios[i], XY(table[i - 1]), &sum.z, XY(twice));
    for (int i = 14; i >= 0; i--) {
        secp256k1_rescale(XY(table[i]), XY(table[i]), &ratios[i + 1]);
        if (i > 0) secp256k1_mul(&ratios[i], &ratios[i], &ratios[i + 1]);
    }
    secp256k1_mul(z, &sum.z, &twice.z);
}

/* The multiple that a digit stands for. Its five bits each count +1 or -1. */
static void multiple(affine *out, const affine (*table)[16], const uint8_t half[32], int digit) {
    int byte = 5 * digit / 8;
    uint64_t bits = (uint64_t)(half[byte] | half[byte + 1] << 8) >> (5 * digit % 8);
    uint64_t positive = bits >> 4 & 1;
    fe negated;
    LOOKUP(out, *table, (bits ^ (positive - 1)) & 15);
    secp256k1_neg(&negated, &out->y);
    secp256k1_select(&out->y, &negated, &out->y, positive);
}

static void add(jacobian *sum, const affine *term) {
    fe u, m;
    secp256k1_unified_begin(&u, &m, &sum->y, &sum->z, XY(*term));
    secp256k1_unified_end(XYZ(*sum), XYZ(*sum), XY(*term), &u, &m, secp256k1_is_zero(&m), secp256k1_is_zero(&sum->z));
}

int k256_ecdh(uint8_t out[32], const uint8_t scalar[32], const uint8_t public_key[64]) {
    affine p, tables[2][16], terms[2];
    fe left, right, z;
    int valid = secp256k1_from_bytes_be(&p.x, public_key) & secp256k1_from_bytes_be(&p.y, public_key + 32);
    secp256k1_square(&left, &p.y);
    secp256k1_curve_side(&right, &p.x);
    if (!valid || !secp256k1_equal(&left, &right)) return 0;

    uint8_t halves[2][32];
    split(halves, scalar);
    odd_multiples(tables[0], &z, &p);
    for (int i = 0; i < 16; i++) {
        secp256k1_times_lambda(&tables[1][i].x, &tables[0][i].x);
        tables[1][i].y = tables[0][i].y;
    }

    jacobian sum;
    secp256k1_zero(&sum.z);
    sum.x = sum.y = sum.z;
    for (int digit = 25; digit >= 0; digit--) {
        for (int i = 0; i < 2; i++) multiple(&terms[i], (const affine(*)[16])tables + i, halves[i], digit);
        for (int i = 0; i < 5 && digit < 25; i++) secp256k1_jacobian_double(XYZ(sum), XYZ(sum));
        for (int i = 0; i < 2; i++) add(&sum, &terms[i]);
    }
    secp256k1_mul(&z, &z, &sum.z);
    secp256k1_square(&z, &z);
    secp256k1_inv(&z, &z);
    secp256k1_mul(&sum.x, &sum.x, &z);
    secp256k1_to_bytes_be(out, &sum.x);
    return 1 - secp256k1_is_zero(&z);
}
