# Builds every proof. `make Dir/File.vo` builds one file and what it needs.

SOURCES := $(sort $(patsubst ./%,%,$(shell find . -name '*.v')))

all: Makefile.coq
	$(MAKE) -f Makefile.coq

%.vo: Makefile.coq
	$(MAKE) -f Makefile.coq $@

clean: Makefile.coq
	$(MAKE) -f Makefile.coq cleanall
	rm -f Makefile.coq Makefile.coq.conf

# Phony, so that the list of sources is never stale.
Makefile.coq:
	@coq_makefile -f _CoqProject $(SOURCES) -o $@

.PHONY: all clean Makefile.coq
