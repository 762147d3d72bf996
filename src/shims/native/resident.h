// Resident runs: the process goes from its constructors to `exit` again and again, and its memory
// is put back in between. Static linking makes the C library's state part of that memory. So is
// the stack, and the worker has another for itself.

#pragma once

#include <setjmp.h>
#include <sys/stat.h>
#include <ucontext.h>

#include "batch.h"
#include "floats.h"
#include "guard.h"
#include "snapshot.h"
#include "unix_memory.h"

enum { OWN_STACK = 64 << 10 };
enum { OUTPUT_WINDOW = 16 << 20, REWOUND_PAST = 16 << 10, WAITS_FOR_THREADS = 200 };

struct resident {
    char stack[OWN_STACK];
    ucontext_t on_own_stack;
    jmp_buf before_run, after_run;
    int status;
    struct snapshot *snapshot;
    struct float_state floats;
    const void *main_thread;
    int threads_folder;
    const char *output;
    off_t output_start;
};

APART static struct resident *resident;
static __thread char this_thread;

static void end_resident_run(int status) {
    if (resident) {
        if (resident->main_thread != &this_thread) {
            step_down("it exits from a second thread");
        }
        resident->status = status & 0xff;
        _longjmp(resident->after_run, 1);
    }
}

// `malloc` moves the end of the heap with this. The link wraps it.
int __real___brk(void *end);

int __wrap___brk(void *end) {
    struct snapshot *s = resident ? resident->snapshot : NULL;
    if (s && !s->grows_before_reading) {
        unlock_slack(s);
        s->grows_before_reading = end && lseek(STDIN_COPY, 0, SEEK_CUR) == 0;
    }
    return __real___brk(end);
}

// Seeks in a standard stream, and opens it again if the last run closed it.
static off_t seek_in(int stream, int copy, int whence) {
    off_t offset = lseek(stream, 0, whence);
    return offset >= 0 || dup3(copy, stream, 0) < 0 ? offset : lseek(stream, 0, whence);
}

// A thread that was joined takes a moment more to go.
static int has_other_threads(void) {
    struct stat folder;
    for (int waits = 0; fstat(resident->threads_folder, &folder) == 0 && folder.st_nlink > 3;) {
        if (waits++ == WAITS_FOR_THREADS) {
            return 1;
        }
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    }
    return 0;
}

static void finish_run(void) {
    off_t start = resident->output_start, end = seek_in(STDOUT_FILENO, STDOUT_COPY, SEEK_CUR);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    long faults = usage.ru_minflt + usage.ru_majflt;
    // A new thread's stack always faults.
    if (faults != resident->snapshot->faults && has_other_threads()) {
        step_down("it leaves a thread running");
    }
    int is_spent = is_past_memory_mark(&usage) || end < start || end >= OUTPUT_WINDOW;
    record_run(resident->status == 0 && !is_spent, resident->output + start, (size_t)(end - start));
    if (is_spent) {
        say("retire", "");
        leave();
    }
    resident->output_start = end > REWOUND_PAST ? lseek(STDOUT_FILENO, 0, SEEK_SET) : end;
    restore_snapshot(resident->snapshot, faults);
    restore_floats(&resident->floats);
}

static void prepare_resident(void) {
    struct resident *state = own_memory(sizeof *state);
    state->snapshot = prepare_snapshot();
    state->main_thread = &this_thread;
    state->threads_folder = openat(AT_FDCWD, "/proc/self/task", O_RDONLY);
    state->output = mmap(NULL, OUTPUT_WINDOW, PROT_READ, MAP_SHARED, STDOUT_FILENO, 0);
    if (state->threads_folder < 0 || state->output == MAP_FAILED ||
        dup3(STDIN_FILENO, STDIN_COPY, 0) < 0 || dup3(STDOUT_FILENO, STDOUT_COPY, 0) < 0) {
        step_down("its streams cannot be kept");
    }
    save_floats(&state->floats);
    leave_margin();
    raise_guard();
    resident = state;
}

static void run_again_and_again(void) {
    take_snapshot(resident->snapshot);
    restore_snapshot(resident->snapshot, 0);
    if (_setjmp(resident->after_run)) {
        finish_run();
    }
    begin_run(STDIN_COPY);
    seek_in(STDIN_FILENO, STDIN_COPY, SEEK_SET);
    _longjmp(resident->before_run, 1);
}

// Returns at the start of each run, which goes on as any process does.
static void serve_resident(void) {
    prepare_resident();
    if (_setjmp(resident->before_run)) {
        return;
    }
    ucontext_t *context = &resident->on_own_stack;
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = resident->stack, .ss_size = OWN_STACK};
    makecontext(context, run_again_and_again, 0);
    setcontext(context);
    step_down("its stack cannot be kept");
}
