// Linked into every C, C++ and Rust program. It does nothing unless crosscheck starts the program
// as a worker; it then runs the program once for each input. See docs/internals/workers.md.
//
// With RESIDENT defined, the link is static, and wraps `_exit`, `_Exit` and `__brk`. A solution may
// have its own `read`, `write`, `open`, `close` or `fork`, so those names are never used here.

#define _GNU_SOURCE

#include "batch.h"
#include "fork.h"
#include "stack.h"

#if defined(RESIDENT) && defined(__GLIBC__) && (defined(__x86_64__) || defined(__aarch64__))
#define CAN_RESIDE
#include "resident.h"
#endif

// Returns at the start of each run.
static void serve(int argc, char **argv) {
    int is_resident = strcmp(getenv("CROSSCHECK_WORKER"), "resident") == 0;
    prepare_batches(argc, argv);
    unsetenv("CROSSCHECK_WORKER");
    unsetenv("CROSSCHECK_MEMORY");
    if (!is_resident) {
        serve_by_forking();
        return;
    }
#ifdef CAN_RESIDE
    serve_resident();
#else
    step_down("resident runs need glibc on x86-64 or Arm");
#endif
}

// `std::locale::classic`: setting it up is most of C++'s start, and the same in every run.
#ifdef CAN_RESIDE
void classic_locale(void) __asm__("_ZNSt6locale7classicEv") __attribute__((weak));
#endif

// What the worker leaves in the registers would soon be on the stack too.
#if defined(__x86_64__) && __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all")))
#endif
__attribute__((noinline)) static void serve_if_worker(int argc, char **argv) {
#ifdef CAN_RESIDE
    // A fresh process does this too, so that both have the same leftovers on the stack.
    if (classic_locale) {
        classic_locale();
    }
#endif
    // A run asks again, and gets no for an answer. So its last call is that of a fresh process.
    while (getenv("CROSSCHECK_WORKER")) {
        call_below_startup(serve, argc, argv);
    }
}

// Before the solution's constructors, which may read the input or the clock.
#ifdef CAN_RESIDE
__attribute__((section(".preinit_array"), used)) static void (*const before_all)(int, char **) =
    serve_if_worker;
#elif defined(__GLIBC__) || defined(__APPLE__)
__attribute__((constructor(101))) static void before_all(int argc, char **argv) {
    serve_if_worker(argc, argv);
}
#else
// Other C libraries give a constructor no arguments.
__attribute__((constructor(101))) static void before_all(void) { serve_if_worker(0, NULL); }
#endif

#ifdef RESIDENT
_Noreturn void __real__exit(int status);

_Noreturn void __wrap__exit(int status) {
#ifdef CAN_RESIDE
    end_resident_run(status);
#endif
    __real__exit(status);
}

_Noreturn void __wrap__Exit(int status) { __wrap__exit(status); }
#endif

#if defined(RESIDENT) && defined(RUST)
#include "rust.h"
#endif

#ifdef OBSERVED
#include "observe.h"
#endif
