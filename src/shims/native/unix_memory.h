// How a worker on Unix keeps its own memory apart, and weighs a run's.

#pragma once

#include "batch.h"

enum { MARGIN = 16 << 20 };

// The solution's large blocks are mapped below the worker's. Running off their end must crash.
static void leave_margin(void) { mprotect(own_memory(MARGIN), MARGIN, PROT_NONE); }

static int is_past_memory_mark(const struct rusage *usage) {
#ifdef __APPLE__
    return (uint64_t)usage->ru_maxrss > batches->memory_mark;
#else
    return (uint64_t)usage->ru_maxrss * 1024 > batches->memory_mark;
#endif
}
