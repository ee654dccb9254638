/* Stops at every instruction of each driver, and looks for its caller in two ways. Prints the stops,
 * those at which the unwind tables missed the caller, and those at which the frame pointers did. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>
#include <unwind.h>

#include "out/f.h"

static long stops, missed_by_tables, missed_by_pointers;
extern char returned[];

/* Makes one call with the trap flag set. It ends the chain of frame pointers. */
void stepping(void *first_argument, void *second_argument, void *function);
__asm__(".text\nstepping:\n"
        "push %rbp; xor %ebp, %ebp; pushf; orq $0x100, (%rsp); popf; call *%rdx\n"
        "returned: pop %rbp; ret\n");

static _Unwind_Reason_Code look(struct _Unwind_Context *frame, void *found) {
    /* The caller's rbp must come back as well. It is register 6. */
    *(int *)found |= _Unwind_GetIP(frame) == (_Unwind_Ptr)returned && _Unwind_GetGR(frame, 6) == 0;
    return _URC_NO_REASON;
}

static void stop(int signal, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (registers[REG_RIP] == (greg_t)returned) {
        registers[REG_EFL] &= ~0x100;
        return;
    }
    int by_tables = 0, by_pointers = 0;
    _Unwind_Backtrace(look, &by_tables);
    for (void **frame = (void **)registers[REG_RBP]; frame; frame = frame[0]) by_pointers |= frame[1] == returned;
    stops++;
    missed_by_tables += !by_tables;
    missed_by_pointers += !by_pointers;
}

int main(void) {
    f_fe a, r;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = stop, .sa_flags = SA_SIGINFO}, NULL);
    f_from_u64(&a, 7);
    stepping(&r, &a, f_inv);
    stepping(&r, &a, f_sqrt);
    stepping(&a, &a, f_legendre);
    printf("%ld %ld %ld\n", stops, missed_by_tables, missed_by_pointers);
}
