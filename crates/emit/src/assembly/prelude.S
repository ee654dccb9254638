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
#define UNWIND_BEGIN(name) .cfi_startproc
#define UNWIND_PUSH(register) .cfi_adjust_cfa_offset 8; .cfi_rel_offset register, 0
#define UNWIND_GROW(bytes) .cfi_adjust_cfa_offset bytes
#define UNWIND_SAVE(register, offset) .cfi_rel_offset register, offset
#define UNWIND_SAVE_XMM(register, offset) .cfi_rel_offset register, offset
#define UNWIND_BODY
#define UNWIND_RESTORE(register) .cfi_restore register
#define UNWIND_SHRINK(bytes) .cfi_adjust_cfa_offset -bytes
#define UNWIND_END .cfi_endproc
#else
#define UNWIND_BEGIN(name) .seh_proc name
#define UNWIND_PUSH(register) .seh_pushreg register
#define UNWIND_GROW(bytes) .seh_stackalloc bytes
#define UNWIND_SAVE(register, offset) .seh_savereg register, offset
#define UNWIND_SAVE_XMM(register, offset) .seh_savexmm register, offset
#define UNWIND_BODY .seh_endprologue
#define UNWIND_RESTORE(register)
#define UNWIND_SHRINK(bytes)
#define UNWIND_END .seh_endproc
#endif
