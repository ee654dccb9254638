
#if defined(__ELF__) && defined(__x86_64__) && !defined(__ILP32__)
/* The code is fit for indirect branch tracking and shadow stacks. */
	.section .note.gnu.property, "a", @note
	.p2align 3
	.long 4, 16, 5 /* sizes of the name and the property; NT_GNU_PROPERTY_TYPE_0 */
	.asciz "GNU"
	.long 0xc0000002, 4, 3, 0 /* GNU_PROPERTY_X86_FEATURE_1_AND, its size, IBT | SHSTK */
#endif
