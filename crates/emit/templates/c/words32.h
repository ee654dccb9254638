#ifdef __GNUC__
#define {{NAME}}_HELPER static __inline__ __attribute__((always_inline, unused))
#else
#define {{NAME}}_HELPER static inline
#endif

/* Returns a, but the compiler cannot know that, so it cannot branch on a mask. */
{{NAME}}_HELPER uint32_t {{name}}_hide32(uint32_t a) {
#ifdef __GNUC__
  __asm__("" : "+r"(a));
  return a;
#else
  volatile uint32_t hidden = a;
  return hidden;
#endif
}

{{NAME}}_HELPER uint64_t {{name}}_wide_mul32(uint32_t a, uint32_t b) { return (uint64_t)a * b; }
{{NAME}}_HELPER uint64_t {{name}}_wide_imul32(uint32_t a, uint32_t b) { return (uint64_t)((int64_t)(int32_t)a * (int32_t)b); }
{{NAME}}_HELPER uint64_t {{name}}_wide_join32(uint32_t low, uint32_t high) { return (uint64_t)high << 32 | low; }
{{NAME}}_HELPER uint64_t {{name}}_wide_add32(uint64_t a, uint64_t b) { return a + b; }
{{NAME}}_HELPER uint32_t {{name}}_wide_shr32(uint64_t a, int k) { return (uint32_t)(a >> k); }

/* low + 2^32 * carry = a + b + c, where c is 0 or 1. */
{{NAME}}_HELPER void {{name}}_adc32(uint32_t *low, uint32_t *carry, uint32_t a, uint32_t b, uint32_t c) {
  uint64_t sum = (uint64_t)a + b + c;
  *low = (uint32_t)sum;
  *carry = (uint32_t)(sum >> 32);
}

/* low - 2^32 * borrow = a - b - c, where c is 0 or 1. */
{{NAME}}_HELPER void {{name}}_sbb32(uint32_t *low, uint32_t *borrow, uint32_t a, uint32_t b, uint32_t c) {
  uint64_t difference = (uint64_t)a - b - c;
  *low = (uint32_t)difference;
  *borrow = (uint32_t)(difference >> 63);
}
