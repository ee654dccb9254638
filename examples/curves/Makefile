# Builds every example into $(OUT)/examples. `make SEARCH='--time 60s'` searches each field's code.

LIMBSMITH ?= limbsmith
SEARCH ?= --evals 0
OUT ?= out
CFLAGS ?= -O2 -Wall -Wextra

FIELDS := curve25519 p256 secp256k1 secp256k1_scalar bls12_381 bn254 bn254_scalar poly1305
DRIVERS := x25519 p256_ecdh secp256k1_ecdh poseidon poly1305_mac fp2_bls12_381 fp2_bn254
HEADERS := $(foreach field,$(FIELDS),$(OUT)/$(field)/$(field).h)
COMPILE = $(CC) $(CFLAGS) -fPIC -I$(OUT)

$(OUT)/examples: main.c $(DRIVERS:%=$(OUT)/%.o) $(HEADERS)
	$(COMPILE) $(filter-out %.h,$^) $(HEADERS:.h=.c) $(HEADERS:.h=.S) -o $@

$(HEADERS):
	"$(LIMBSMITH)" build $(subst _,-,$(basename $(@F))) --formulas $^ -o $(@D) $(SEARCH) \
	    --ops zero,one,from_u64,add,sub,neg,mul,square,select,equal,is_zero$(INVERSE)

$(filter %/curve25519.h %/p256.h %/secp256k1.h,$(HEADERS)): INVERSE := ,inv

$(OUT)/curve25519/curve25519.h: x25519.formulas
$(OUT)/p256/p256.h: p256.formulas
$(OUT)/secp256k1/secp256k1.h: secp256k1.formulas
$(OUT)/secp256k1_scalar/secp256k1_scalar.h: secp256k1_scalar.formulas
$(OUT)/bls12_381/bls12_381.h: fp2.formulas
$(OUT)/bn254/bn254.h: fp2.formulas
$(OUT)/bn254_scalar/bn254_scalar.h: poseidon.formulas
$(OUT)/poly1305/poly1305.h: poly1305.formulas

$(OUT)/%.o: %.c examples.h lookup.h $(HEADERS)
	$(COMPILE) -c $< -o $@

$(OUT)/fp2_bls12_381.o: BYTES := 48
$(OUT)/fp2_bn254.o: BYTES := 32
$(OUT)/fp2_%.o: fp2.c examples.h $(HEADERS)
	$(COMPILE) -DFIELD=$* -DBYTES=$(BYTES) -include $*/$*.h -c $< -o $@
