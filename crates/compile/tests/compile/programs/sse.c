/* The integer intrinsics on 128 bits, as far as the target has them. */
#include <immintrin.h>
#include <stdint.h>

#define PUT(value) (_mm_storeu_si128((__m128i *)out, value), out += 16)
#define WORD(value) (*(uint64_t *)out = (value), out += 16)
#define ONE(name) PUT(_mm_##name(a))
#define TWO(name) PUT(_mm_##name(a, b))
#define SHIFTS(kind, lane) PUT(_mm_##kind##i_##lane(a, 3)), PUT(_mm_##kind##_##lane(a, count)), PUT(_mm_##kind##i_##lane(b, y % 70))

uint64_t test(uint8_t *out, const uint8_t *in, uint64_t x, uint64_t y)
{
    __m128i a = _mm_load_si128((const __m128i *)in), b = _mm_loadu_si128((const __m128i *)(in + 17 - x % 2));
    __m128i c = _mm_set_epi64x(x, y), count = _mm_cvtsi32_si128(x % 70);
    TWO(add_epi8), TWO(add_epi16), TWO(add_epi32), TWO(add_epi64), TWO(sub_epi8), TWO(sub_epi16), TWO(sub_epi32), TWO(sub_epi64);
    TWO(adds_epi8), TWO(adds_epi16), TWO(adds_epu8), TWO(adds_epu16), TWO(subs_epi8), TWO(subs_epi16), TWO(subs_epu8), TWO(subs_epu16);
    TWO(avg_epu8), TWO(avg_epu16), TWO(madd_epi16), TWO(max_epi16), TWO(max_epu8), TWO(min_epi16), TWO(min_epu8), TWO(sad_epu8);
    TWO(mulhi_epi16), TWO(mulhi_epu16), TWO(mullo_epi16), TWO(mul_epu32), TWO(and_si128), TWO(andnot_si128), TWO(or_si128), TWO(xor_si128);
    TWO(cmpeq_epi8), TWO(cmpeq_epi16), TWO(cmpeq_epi32), TWO(cmpgt_epi8), TWO(cmpgt_epi16), TWO(cmplt_epi32);
    TWO(packs_epi16), TWO(packs_epi32), TWO(packus_epi16), ONE(move_epi64);
    TWO(unpacklo_epi8), TWO(unpacklo_epi16), TWO(unpacklo_epi32), TWO(unpacklo_epi64);
    TWO(unpackhi_epi8), TWO(unpackhi_epi16), TWO(unpackhi_epi32), TWO(unpackhi_epi64);
    SHIFTS(sll, epi16), SHIFTS(sll, epi32), SHIFTS(sll, epi64), SHIFTS(srl, epi16), SHIFTS(srl, epi32), SHIFTS(srl, epi64), SHIFTS(sra, epi16), SHIFTS(sra, epi32);
    PUT(_mm_slli_si128(a, 5)), PUT(_mm_srli_si128(a, 12)), PUT(_mm_shuffle_epi32(a, 0x93)), PUT(_mm_shufflelo_epi16(a, 0x1b)), PUT(_mm_shufflehi_epi16(b, 0xb1));
    PUT(_mm_or_si128(_mm_slli_epi32(c, 7), _mm_srli_epi32(c, 25))), PUT(_mm_xor_si128(_mm_slli_epi64(c, 16), _mm_srli_epi64(c, 48)));
    PUT(_mm_castps_si128(_mm_shuffle_ps(_mm_castsi128_ps(a), _mm_castsi128_ps(b), 0x8d)));
    PUT(_mm_castpd_si128(_mm_shuffle_pd(_mm_castsi128_pd(a), _mm_castsi128_pd(b), 1)));
    PUT(_mm_set1_epi8(x)), PUT(_mm_set1_epi16(x)), PUT(_mm_set1_epi32(x)), PUT(_mm_set1_epi64x(x)), PUT(_mm_set_epi32(x, 7, y, x >> 9));
    PUT(_mm_insert_epi16(a, x, 5)), PUT(_mm_loadl_epi64((const __m128i *)(in + 3))), _mm_storel_epi64((__m128i *)out, b), out += 16;
    WORD(_mm_extract_epi16(a, 3)), WORD(_mm_movemask_epi8(b)), WORD(_mm_cvtsi128_si64(b)), WORD(_mm_cvtsi128_si32(a));
    WORD(_mm_movemask_epi8(_mm_cmpeq_epi32(a, b)) == 0xffff), WORD(_mm_movemask_ps(_mm_castsi128_ps(a)));
    _mm_prefetch((const char *)in, _MM_HINT_T0);
#ifdef __SSSE3__
    ONE(abs_epi8), ONE(abs_epi16), ONE(abs_epi32), TWO(hadd_epi16), TWO(hadd_epi32), TWO(hadds_epi16), TWO(hsub_epi16), TWO(hsub_epi32), TWO(hsubs_epi16);
    TWO(maddubs_epi16), TWO(mulhrs_epi16), TWO(shuffle_epi8), TWO(sign_epi8), TWO(sign_epi16), TWO(sign_epi32), PUT(_mm_alignr_epi8(a, b, 5));
    PUT(_mm_shuffle_epi8(a, _mm_set_epi8(1, -1, 3, 3, 15, 0, -1, 7, 8, 2, 11, 4, 5, 9, 6, 10))), PUT(_mm_lddqu_si128((const __m128i *)(in + 1)));
#endif
#ifdef __SSE4_2__
    PUT(_mm_blend_epi16(a, b, 0x5c)), PUT(_mm_blendv_epi8(a, b, c)), TWO(cmpeq_epi64), TWO(cmpgt_epi64), TWO(packus_epi32), ONE(minpos_epu16);
    TWO(max_epi8), TWO(max_epi32), TWO(max_epu16), TWO(max_epu32), TWO(min_epi8), TWO(min_epi32), TWO(min_epu16), TWO(min_epu32);
    TWO(mul_epi32), TWO(mullo_epi32), PUT(_mm_mpsadbw_epu8(a, b, 5));
    ONE(cvtepi8_epi16), ONE(cvtepi8_epi32), ONE(cvtepi8_epi64), ONE(cvtepi16_epi32), ONE(cvtepi16_epi64), ONE(cvtepi32_epi64);
    ONE(cvtepu8_epi16), ONE(cvtepu8_epi32), ONE(cvtepu8_epi64), ONE(cvtepu16_epi32), ONE(cvtepu16_epi64), ONE(cvtepu32_epi64);
    PUT(_mm_insert_epi8(a, x, 9)), PUT(_mm_insert_epi32(a, x, 2)), PUT(_mm_insert_epi64(a, x, 1));
    WORD(_mm_extract_epi8(a, 11)), WORD(_mm_extract_epi32(b, 3)), WORD(_mm_extract_epi64(a, 1));
    WORD(_mm_testz_si128(a, _mm_and_si128(count, b))), WORD(_mm_testc_si128(a, count)), WORD(_mm_testnzc_si128(b, count));
    WORD(_mm_crc32_u8(x, y)), WORD(_mm_crc32_u16(x, y)), WORD(_mm_crc32_u32(x, y)), WORD(_mm_crc32_u64(x, y));
#endif
#ifdef __AES__
    TWO(aesenc_si128), TWO(aesenclast_si128), TWO(aesdec_si128), TWO(aesdeclast_si128), ONE(aesimc_si128), PUT(_mm_aeskeygenassist_si128(a, 0x1b));
    PUT(_mm_clmulepi64_si128(a, b, 0x00)), PUT(_mm_clmulepi64_si128(a, b, 0x10)), PUT(_mm_clmulepi64_si128(a, c, 0x11));
#endif
#ifdef __SHA__
    TWO(sha1msg1_epu32), TWO(sha1msg2_epu32), TWO(sha1nexte_epu32), PUT(_mm_sha1rnds4_epu32(a, b, 2));
    TWO(sha256msg1_epu32), TWO(sha256msg2_epu32), PUT(_mm_sha256rnds2_epu32(a, b, c)), PUT(_mm_sha256rnds2_epu32(c, a, c));
#endif
    return 0;
}
