
; For Mach-O, pass `--gprefix _` to NASM.
BITS 64
DEFAULT REL
%ifidn __OUTPUT_FORMAT__, win64
%define READ_ONLY .rdata rdata align=64
%elifidn __OUTPUT_FORMAT__, elf64
%define READ_ONLY .rodata align=64
SECTION .note.GNU-stack noalloc noexec nowrite progbits
%else
%define READ_ONLY .rodata align=64
%endif
