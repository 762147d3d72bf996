// Resident runs on 64-bit Windows: the process goes from its constructors to `exit` again and
// again. In between, its globals, its stack and the C library are put back.

#pragma once

#include <errno.h>
#include <psapi.h>

#include "batch.h"
#include "floats.h"
#include "windows_guard.h"
#include "windows_library.h"
#include "windows_snapshot.h"

// Start-up leaves nothing this far down the stack, and the worker's calls need no more below that.
enum { STARTUP_DEPTH = 32 << 10, WORKERS_DEPTH = 64 << 10 };
// A quicker run cannot have touched much memory.
enum { LONG_RUN_NS = 1000000 };

// Where each run starts. The assembly below knows the order of these.
struct start {
    void *stack_pointer, *frame_pointer, *code;
    unsigned char *stack_copy, *saved_from;
    size_t saved_size;
};

struct resident {
    struct start start;
    struct guard guard;
    struct float_state floats;
    BOOL(WINAPI *weigh)(HANDLE, PROCESS_MEMORY_COUNTERS *, DWORD);
    char output[LARGEST_OUTPUT + 1];
};

static struct resident *resident;

// The stack's pages start at `StackLimit`, and end at `StackBase`.
static const NT_TIB *stack(void) {
    const NT_TIB *block;
    __asm__ volatile("mov %%gs:0x30, %0" : "=r"(block));
    return block;
}

static LONG CALLBACK on_exception(EXCEPTION_POINTERS *pointers) {
    const EXCEPTION_RECORD *record = pointers->ExceptionRecord;
    if (record->ExceptionCode == EXCEPTION_ACCESS_VIOLATION) {
        if (allow_writing(&library->snapshot, (void *)record->ExceptionInformation[1], 1)) {
            return EXCEPTION_CONTINUE_EXECUTION;
        }
        check_call(&resident->guard, record->ExceptionAddress);
    }
    // It has crashed, and a fresh process will say how.
    if (record->ExceptionCode >= STATUS_ACCESS_VIOLATION) {
        leave();
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

// A fresh process has no lines waiting in its streams, and no error noted.
static void wait_for_input(void) {
    fflush(stdout);
    if (!seek_to(kept.output, 0) || !kept.SetEndOfFile(kept.output)) {
        leave();
    }
    clearerr(stdout);
    begin_run(kept.input);
    rewind(stdin);
    restore_floats(&resident->floats);
    errno = 0;
}

// Swaps the deep part of the stack for new pages, and gives the start of the rest.
static void *renew_deep_stack(void) {
    unsigned char *lowest = stack()->StackLimit;
    uintptr_t rest = ((uintptr_t)resident->start.saved_from - WORKERS_DEPTH) / PAGE * PAGE;
    if ((uintptr_t)lowest >= rest) {
        return lowest;
    }
    size_t size = rest - (uintptr_t)lowest;
    if (!kept.VirtualFree(lowest, size, MEM_DECOMMIT) ||
        !kept.VirtualAlloc(lowest, size, MEM_COMMIT, PAGE_READWRITE)) {
        step_down("its stack cannot be cleared");
    }
    return (void *)rest;
}

static _Noreturn void start_run(void) {
    wait_for_input();
    void *uncleared = renew_deep_stack();
    // This overwrites the stack that it runs on, so it uses only registers.
    __asm__ volatile("mov 32(%%rdx), %%rcx; sub %%rdi, %%rcx; xor %%eax, %%eax; rep stosb;"
                     "mov 24(%%rdx), %%rsi; mov 40(%%rdx), %%rcx; rep movsb;"
                     "mov (%%rdx), %%rsp; mov 8(%%rdx), %%rbp; jmp *16(%%rdx)"
                     :
                     : "d"(&resident->start), "D"(uncleared)
                     : "memory");
    __builtin_unreachable();
}

static int is_spent(void) {
    PROCESS_MEMORY_COUNTERS used = {0};
    if (now_ns() - batches->started_ns > LONG_RUN_NS) {
        resident->weigh(GetCurrentProcess(), &used, sizeof used);
    }
    return used.PeakWorkingSetSize > batches->memory_mark;
}

static _Noreturn void finish_run(int status) {
    OVERLAPPED at_start = {0};
    DWORD size = 0;
    int is_read = kept.ReadFile(kept.output, resident->output, LARGEST_OUTPUT + 1, &size, &at_start) ||
                  GetLastError() == ERROR_HANDLE_EOF;
    int has_used_much = is_spent();
    record_run(status == 0 && is_read && !has_used_much, resident->output, size);
    if (has_used_much) {
        say("retire", "");
        leave();
    }
    reset_library();
    restore_snapshot(&library->snapshot);
    start_run();
}

// The run may end at any depth, so this first goes back up the stack.
static _Noreturn void end_resident_run(int status) {
    __asm__ volatile("mov %0, %%rsp; call *%1"
                     :
                     : "d"(resident->start.stack_pointer), "a"(finish_run), "c"(status)
                     : "memory");
    __builtin_unreachable();
}

static void prepare_resident(void) {
    prepare_io();
    prepare_batches(__argc, __argv);
    prepare_library();
    resident = own_memory(sizeof *resident);
    resident->weigh = (void *)GetProcAddress(GetModuleHandleA("kernel32"), "K32GetProcessMemoryInfo");
    _putenv("CROSSCHECK_WORKER=");
    _putenv("CROSSCHECK_MEMORY=");
    _putenv("CROSSCHECK_CHANNELS=");
    save_floats(&resident->floats);
    AddVectoredExceptionHandler(1, on_exception);
}

static _Noreturn void begin_serving(void) {
    raise_guard(&resident->guard, REPLACEMENTS);
    take_snapshot(&library->snapshot);
    start_run();
}

// Returns at the start of each run, with the stack that a fresh process has here.
__attribute__((noinline)) static void serve_resident(void) {
    // The worker is set up far below, where it leaves no bytes that a run could find.
    volatile char *below = __builtin_alloca(STARTUP_DEPTH + PAGE);
    __asm__ volatile("" : "+r"(below) : : "memory");
    prepare_resident();
    struct start *start = &resident->start;
    start->saved_from = (unsigned char *)below;
    start->saved_size = (size_t)((unsigned char *)stack()->StackBase - start->saved_from);
    start->stack_copy = own_memory(start->saved_size);
    // The compiler keeps the caller's registers in this frame, since all of them are named here.
    void (*serve)(void) = begin_serving;
    __asm__ volatile("mov %%rsp, (%%rdx); mov %%rbp, 8(%%rdx); lea 1f(%%rip), %%rcx; mov %%rcx, 16(%%rdx);"
                     "mov 24(%%rdx), %%rdi; mov 32(%%rdx), %%rsi; mov 40(%%rdx), %%rcx; rep movsb;"
                     "call *%%rax; 1:"
                     : "+d"(start), "+a"(serve)
                     :
                     : "rbx", "rcx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
                       "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
                       "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory");
}
