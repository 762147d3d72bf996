// Linked into every C and C++ program that MinGW builds. It does nothing unless crosscheck starts
// the program as a worker, or the build is a checked or an observed one. `worker.c` is for Unix.

#define _WIN32_WINNT 0x0601
#define WIN32_LEAN_AND_MEAN
#define __USE_MINGW_ANSI_STDIO 1

#include "batch.h"

#ifdef __x86_64__
#include "windows_resident.h"
#endif
#ifdef CHECKED
#include "windows_checks.h"
#endif
#ifdef OBSERVED
#include "observe.h"
#endif

// Runs before every other constructor, those of the C++ library too. The linker sorts by this name.
static void before_all(void);
__attribute__((section(".ctors.65535"), used)) static void (*first)(void) = before_all;

static void before_all(void) {
#if defined(CHECKED) || defined(OBSERVED)
    prepare_io();
#endif
#ifdef CHECKED
    prepare_checks();
#endif
#ifdef OBSERVED
    shift_of_image = find_shift_of_image();
#endif
    if (getenv("CROSSCHECK_WORKER")) {
#ifdef __x86_64__
        serve_resident();
#else
        prepare_io();
        step_down("resident runs need a 64-bit compiler");
#endif
    }
}

// The link wraps `main`, which gets a copy of the arguments and not the ones that a worker changes.
int __real_main(int argc, char **argv, char **environment);

int __wrap_main(int argc, char **argv, char **environment) {
    if (batches && batches->last_argument) {
        argv[argc - 1] = *batches->last_argument;
    }
    return __real_main(argc, argv, environment);
}
