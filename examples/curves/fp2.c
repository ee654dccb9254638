/* Powers in F_p^2. This file is compiled once for each field, with its name as FIELD and the
 * length of an element as BYTES. */

#include "examples.h"

#define JOIN(a, b) a##_##b
#define NAME(field, name) JOIN(field, name)
#define F(name) NAME(FIELD, name)

void F(fp2_power)(uint8_t *out, const uint8_t *base, const uint8_t exponent[32]) {
    F(fe) a[2], power[2], product[2];
    for (int i = 0; i < 2; i++) F(from_bytes)(&a[i], base + i * BYTES);
    F(one)(&power[0]);
    F(zero)(&power[1]);
    for (int bit = 255; bit >= 0; bit--) {
        F(fp2_square)(&power[0], &power[1], &power[0], &power[1]);
        F(fp2_mul)(&product[0], &product[1], &power[0], &power[1], &a[0], &a[1]);
        for (int i = 0; i < 2; i++) F(select)(&power[i], &power[i], &product[i], exponent[bit / 8] >> (bit % 8) & 1);
    }
    for (int i = 0; i < 2; i++) F(to_bytes)(out + i * BYTES, &power[i]);
}
