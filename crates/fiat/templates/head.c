{{header}}
#include <stdint.h>

typedef unsigned char {{uint1}};
typedef signed char {{int1}};

#ifdef __GNUC__
#define {{NAME}}_FIAT_INLINE __inline__
#define {{NAME}}_FIAT_UNUSED __attribute__((unused))
#else
#define {{NAME}}_FIAT_INLINE
#define {{NAME}}_FIAT_UNUSED
#endif

{{helpers}}