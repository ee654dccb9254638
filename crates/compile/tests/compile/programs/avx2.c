/* The integer intrinsics of AVX2. */
#include <immintrin.h>
#include <stdint.h>

#define PUT(value) (_mm256_storeu_si256((__m256i *)out, value), out += 32)
#define HALF(value) (_mm_storeu_si128((__m128i *)out, value), out += 32)
#define WORD(value) (*(uint64_t *)out = (value), out += 32)
#define ONE(name) PUT(_mm256_##name(a))
#define TWO(name) PUT(_mm256_##name(a, b))
#define WIDEN(name) PUT(_mm256_##name(h))
#define SHIFTS(kind, lane) PUT(_mm256_##kind##i_##lane(a, 3)), PUT(_mm256_##kind##_##lane(a, count))

/* More vectors than registers, in a loop and across a call. */
__attribute__((noinline)) static __m256i crowd(const uint8_t *in, __m256i seed, unsigned rounds)
{
    __m256i s[20];
    for (int i = 0; i < 20; i++) s[i] = _mm256_load_si256((const __m256i *)in + i);
    while (rounds--)
#pragma clang loop unroll(full)
        for (int i = 0; i < 20; i++) s[i] = _mm256_add_epi32(_mm256_xor_si256(s[(i + 7) % 20], seed), _mm256_srli_epi64(s[i], 3));
    for (int i = 0; i < 20; i++) seed = _mm256_sub_epi16(s[i], seed);
    return seed;
}

uint64_t test(uint8_t *out, const uint8_t *in, uint64_t x, uint64_t y)
{
    __m256i a = _mm256_load_si256((const __m256i *)in), b = _mm256_loadu_si256((const __m256i *)(in + 33 - x % 2));
    __m256i c = crowd(in, _mm256_set_epi64x(x, y, 3, x ^ y), x % 3), small = _mm256_and_si256(b, _mm256_set1_epi64x(0x100000047));
    __m128i h = _mm_loadu_si128((const __m128i *)(in + 5)), count = _mm_cvtsi32_si128(x % 70);
    TWO(add_epi8), TWO(add_epi16), TWO(add_epi32), TWO(add_epi64), TWO(sub_epi8), TWO(sub_epi16), TWO(sub_epi32), TWO(sub_epi64);
    TWO(adds_epi8), TWO(adds_epu16), TWO(subs_epi16), TWO(subs_epu8), TWO(avg_epu8), TWO(madd_epi16), TWO(maddubs_epi16), TWO(sad_epu8);
    TWO(max_epi8), TWO(max_epu16), TWO(min_epi32), TWO(min_epu32), ONE(abs_epi8), ONE(abs_epi16), ONE(abs_epi32), TWO(sign_epi16);
    TWO(mulhi_epi16), TWO(mulhi_epu16), TWO(mulhrs_epi16), TWO(mullo_epi16), TWO(mullo_epi32), TWO(mul_epu32), TWO(mul_epi32);
    TWO(and_si256), TWO(andnot_si256), TWO(or_si256), TWO(xor_si256), TWO(hadd_epi16), TWO(hsub_epi32), TWO(shuffle_epi8), TWO(permutevar8x32_epi32);
    TWO(cmpeq_epi8), TWO(cmpeq_epi64), TWO(cmpgt_epi16), TWO(cmpgt_epi32), TWO(cmpgt_epi64), TWO(packs_epi16), TWO(packus_epi32);
    TWO(unpacklo_epi8), TWO(unpacklo_epi16), TWO(unpacklo_epi32), TWO(unpacklo_epi64), TWO(unpackhi_epi8), TWO(unpackhi_epi32), TWO(unpackhi_epi64);
    SHIFTS(sll, epi16), SHIFTS(sll, epi64), SHIFTS(srl, epi32), SHIFTS(sra, epi16), SHIFTS(sra, epi32);
    PUT(_mm256_sllv_epi32(a, small)), PUT(_mm256_srlv_epi64(a, small)), PUT(_mm256_srav_epi32(a, small)), HALF(_mm_sllv_epi64(h, count));
    PUT(_mm256_srlv_epi32(a, _mm256_set_epi32(1, 2, 3, 4, 5, 6, 7, 8))), PUT(_mm256_or_si256(_mm256_slli_epi32(c, 8), _mm256_srli_epi32(c, 24)));
    PUT(_mm256_slli_si256(a, 5)), PUT(_mm256_srli_si256(a, 12)), PUT(_mm256_alignr_epi8(a, b, 8)), PUT(_mm256_alignr_epi8(a, b, 3));
    PUT(_mm256_shuffle_epi32(a, 0x93)), PUT(_mm256_shufflelo_epi16(a, 0x1b)), PUT(_mm256_permute4x64_epi64(a, 0x39));
    PUT(_mm256_permute2x128_si256(a, b, 0x21)), PUT(_mm256_permute2x128_si256(a, b, 0x20)), PUT(_mm256_permute2x128_si256(a, b, 0x83));
    PUT(_mm256_permutevar8x32_epi32(a, _mm256_set_epi32(0, 5, 2, 7, 7, 1, 4, 3))), PUT(_mm256_blendv_epi8(a, b, c));
    PUT(_mm256_blend_epi32(a, b, 0x6a)), PUT(_mm256_blend_epi16(a, b, 0x35)), PUT(_mm256_inserti128_si256(a, h, 1)), HALF(_mm256_extracti128_si256(c, 1));
    PUT(_mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), 0x8d)));
    WIDEN(broadcastb_epi8), WIDEN(broadcastw_epi16), WIDEN(broadcastd_epi32), WIDEN(broadcastq_epi64), WIDEN(broadcastsi128_si256), WIDEN(zextsi128_si256);
    WIDEN(cvtepi8_epi16), WIDEN(cvtepi16_epi32), WIDEN(cvtepi32_epi64), WIDEN(cvtepu8_epi32), WIDEN(cvtepu16_epi64), WIDEN(cvtepu32_epi64);
    PUT(_mm256_set1_epi16(x)), PUT(_mm256_set1_epi32(y)), PUT(_mm256_insert_epi32(a, x, 6)), PUT(_mm256_insert_epi8(a, x, 3));
    WORD(_mm256_extract_epi64(c, 3)), WORD(_mm256_extract_epi16(a, 9)), WORD(_mm256_movemask_epi8(b)), WORD(_mm256_testz_si256(a, small));
    PUT(_mm256_i32gather_epi32((const int *)in, small, 4)), PUT(_mm256_i64gather_epi64((const long long *)in, _mm256_srli_epi64(a, 60), 8));
    WORD(_pext_u64(x, y)), WORD(_pdep_u32(x, y)), WORD(_bzhi_u64(x, y)), WORD(_bextr_u64(x, y, y >> 8)), WORD(_lzcnt_u32(x)), WORD(_tzcnt_u64(y));
    _mm256_zeroupper();
    return 0;
}
