#if defined(__APPLE__)
#if defined({{hidden}})
#define EXPORT(name) .private_extern name
#else
#define EXPORT(name) .globl name
#endif
#define SIZE(name)
#define READ_ONLY .const
#elif defined(__ELF__)
#if defined({{hidden}})
#define EXPORT(name) .globl name; .hidden name; .type name, @function
#else
#define EXPORT(name) .globl name; .type name, @function
#endif
#define SIZE(name) .size name, . - name
#define READ_ONLY .section .rodata
#else
#define EXPORT(name) .globl name; .def name; .scl 2; .type 32; .endef
#define SIZE(name)
#define READ_ONLY .section .rdata, "dr"
#endif

/* Unwind tables: DWARF's for ELF and Mach-O, and Windows' own for COFF. */
#if defined(__APPLE__) || defined(__ELF__)
#define CFI(...) __VA_ARGS__
#define SEH(...)
#else
#define CFI(...)
#define SEH(...) __VA_ARGS__
#endif
