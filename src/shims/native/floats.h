// Rounding modes and the like live in registers, which a run may leave changed.

#pragma once

#include <stdint.h>

struct float_state {
    uint64_t words[5];
};

static void save_floats(struct float_state *state) {
#ifdef __x86_64__
    __asm__ volatile("fnstenv (%0); fldenv (%0); stmxcsr 32(%0)" : : "r"(state) : "memory");
#else
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(state->words[0]), "=r"(state->words[1]));
#endif
}

static void restore_floats(const struct float_state *state) {
#ifdef __x86_64__
    __asm__ volatile("fldenv (%0); ldmxcsr 32(%0)" : : "r"(state) : "memory");
#else
    __asm__ volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(state->words[0]), "r"(state->words[1]));
#endif
}
