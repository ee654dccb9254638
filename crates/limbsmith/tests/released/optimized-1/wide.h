#ifndef LIMBSMITH_wide_H
#define LIMBSMITH_wide_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* wide
 *
 * Aliasing: out may equal a
 * Ensures:  the outputs of the program in wide.limbsmith.json
 * Target:   x86-64 System V, BMI2, ADX
 * Timing:   no branch or address depends on operand values
 * Checked:  the assembly, by check_against_sound; the importer and assembler are trusted */
void wide(uint64_t out[2], const uint64_t a[2]);

#ifdef __cplusplus
}
#endif

#endif
