// Linked into every C, C++ and Rust program. It does nothing unless crosscheck starts the program
// as a worker; it then runs the program once for each input, as docs/modes.md describes.
//
// With RESIDENT defined, the link is static, and wraps `_exit` and `_Exit`. A solution may have
// its own `read`, `write`, `open`, `close` or `fork`, so those names are never used here.

#define _GNU_SOURCE

#include "batch.h"
#include "fork.h"

#if defined(RESIDENT) && defined(__GLIBC__) && (defined(__x86_64__) || defined(__aarch64__))
#define CAN_RESIDE
#include "resident.h"
#endif

static void serve_if_worker(int argc, char **argv, char **envp) {
    const char *rung = getenv("CROSSCHECK_WORKER");
    if (!rung) {
        return;
    }
    int is_resident = strcmp(rung, "resident") == 0;
    prepare_batches(argc, argv);
    unsetenv("CROSSCHECK_WORKER");
    if (!is_resident) {
        serve_by_forking();
        return;
    }
#ifdef CAN_RESIDE
    serve_resident(argc, argv, envp);
#endif
    (void)envp;
    step_down("resident runs need glibc on x86-64 or Arm");
}

// Before the solution's constructors, which may read the input or the clock.
#ifdef CAN_RESIDE
__attribute__((section(".preinit_array"), used)) static void (*const before_all)(
    int, char **, char **) = serve_if_worker;
#elif defined(__GLIBC__) || defined(__APPLE__)
__attribute__((constructor(101))) static void before_all(int argc, char **argv, char **envp) {
    serve_if_worker(argc, argv, envp);
}
#else
// Other C libraries give a constructor no arguments.
__attribute__((constructor(101))) static void before_all(void) { serve_if_worker(0, NULL, NULL); }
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
