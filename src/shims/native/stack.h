// Gives each run the stack of a fresh process, which is what an uninitialised local variable
// shows: the leftovers of the C library's start-up, and zeros below them.

#pragma once

#include <alloca.h>
#include <stdint.h>

// Start-up leaves nothing this far down, and the worker's frames need no more than this.
enum { STARTUP_DEPTH = 64 << 10, WORKERS_DEPTH = 4 << 10 };

// Calls `serve`, which returns at the start of each run, without leaving a trace on the stack.
__attribute__((noinline)) static void call_below_startup(void (*serve)(int, char **), int argc,
                                                         char **argv) {
    volatile uintptr_t *bottom = alloca(STARTUP_DEPTH);
    // Hides where it points, as the compiler must not reason about the words below it.
    __asm__ volatile("" : "+r"(bottom) : : "memory");
    serve(argc, argv);
    // A call of `memset` would leave its own return address.
    for (volatile uintptr_t *word = bottom - WORKERS_DEPTH / sizeof *word; word < bottom; word++) {
        *word = 0;
    }
}
