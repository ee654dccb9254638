#ifdef {{NAME}}_ASM
/* 0 until the processor has been asked, then 1 without BMI2 and ADX, or 2 with
 * them. Threads that race to set it all write the same value. */
static int {{name}}_processor;

__attribute__((noinline, cold)) static int {{name}}_ask_processor(void) {
  const uint32_t bmi2_and_adx = UINT32_C(1) << 8 | UINT32_C(1) << 19;
  uint32_t last_leaf = 0, a = 7, b, c = 0, d;
  int answer;
  __asm__("cpuid" : "+a"(last_leaf), "=b"(b), "+c"(c), "=d"(d));
  c = 0;
  __asm__("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d));
  answer = last_leaf >= 7 && (b & bmi2_and_adx) == bmi2_and_adx ? 2 : 1;
  __atomic_store_n(&{{name}}_processor, answer, __ATOMIC_RELAXED);
  return answer;
}

static inline int {{name}}_has_adx(void) {
  int known = __atomic_load_n(&{{name}}_processor, __ATOMIC_RELAXED);
  return known == 2 || (known == 0 && {{name}}_ask_processor() == 2);
}
#endif
