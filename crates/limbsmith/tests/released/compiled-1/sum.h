#ifndef LIMBSMITH_sum_H
#define LIMBSMITH_sum_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* sum
 *
 * Ensures:  the result and the memory of its source, wherever that is defined
 * Target:   x86-64 System V, ELF, bmi, bmi2
 * Timing:   branches and addresses are the source's, but for the frame and constants
 * Checked:  the assembled code, by the validator of proofs/Flow; Clang up to its IR, the
 *           importer, the instruction table and the printing of data are trusted */
uint32_t sum(const uint8_t *p, size_t n);

#ifdef __cplusplus
}
#endif

#endif
