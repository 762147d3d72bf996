// The library functions that a resident run gets in place of the real ones. Each keeps what the
// run acquires, so that all of it can be given back.

#pragma once

#include <io.h>
#include <locale.h>
#include <stdio.h>
#include <time.h>

#include "windows_guard.h"
#include "windows_snapshot.h"

enum { MOST_ACQUIRED = 1024 };
// In a fresh process, a block up to this size may hold what the C library's start left there.
enum { LARGEST_USED_BLOCK = 4 << 10, JUNK = 0xba };

struct library {
    struct snapshot snapshot;
    HANDLE heap;
    size_t at_exit_count, handle_count, slot_count;
    void (*at_exit[MOST_ACQUIRED])(void);
    HANDLE handles[MOST_ACQUIRED];
    DWORD slots[MOST_ACQUIRED];
    int has_tokens;
    char *(*setlocale)(int, const char *);
    char *(*strtok)(char *, const char *);
    size_t (*fread)(void *, size_t, size_t, FILE *);
    int (*read_descriptor)(int, void *, unsigned);
};

static struct library *library;

static _Noreturn void end_resident_run(int status);

static size_t next_place(size_t *count) {
    if (*count == MOST_ACQUIRED) {
        step_down("it acquires too many resources");
    }
    return (*count)++;
}

// A fresh process decides what comes of a call that fails, such as one with a bad pointer.
static void *or_end_run(void *result) {
    if (!result) {
        end_resident_run(1);
    }
    return result;
}

// Each run has a heap of its own.
static HANDLE heap(void) {
    if (!library->heap) {
        library->heap = or_end_run(kept.HeapCreate(HEAP_NO_SERIALIZE, 0, 0));
    }
    return library->heap;
}

// Zeros in a new block would hide that the program never set it.
static void *own_malloc(size_t size) {
    void *block = or_end_run(kept.HeapAlloc(heap(), 0, size));
    return size <= LARGEST_USED_BLOCK ? memset(block, JUNK, size) : block;
}

static void *own_calloc(size_t count, size_t size) {
    int fits = !size || count <= SIZE_MAX / size;
    return or_end_run(fits ? kept.HeapAlloc(heap(), HEAP_ZERO_MEMORY, count * size) : NULL);
}

static void own_free(void *block) {
    if (block && !kept.HeapFree(heap(), 0, block)) {
        end_resident_run(1);
    }
}

static void *own_realloc(void *block, size_t size) {
    if (block && !size) {
        own_free(block);
        return NULL;
    }
    return block ? or_end_run(kept.HeapReAlloc(heap(), 0, block, size)) : own_malloc(size);
}

static char *own_strdup(const char *text) {
    return memcpy(own_malloc(strlen(text) + 1), text, strlen(text) + 1);
}

static int own_crt_atexit(void (*function)(void)) {
    library->at_exit[next_place(&library->at_exit_count)] = function;
    return 0;
}

static void *own_onexit(void (*function)(void)) {
    own_crt_atexit(function);
    return (void *)function;
}

static _Noreturn void own_exit(int status) {
    while (library->at_exit_count > 0) {
        library->at_exit[--library->at_exit_count]();
    }
    fflush(stdout);
    end_resident_run(status);
}

// The system refuses to read into a buffer if any part of it is not hot. So a buffer is cut down
// to what the input can fill.
static size_t own_fread(void *buffer, size_t size, size_t count, FILE *stream) {
    size_t most = size ? batches->input_size / size + 1 : 0;
    count = count < most ? count : most;
    allow_writing(&library->snapshot, buffer, size * count);
    return library->fread(buffer, size, count, stream);
}

static int own_read(int descriptor, void *buffer, unsigned size) {
    size = size <= batches->input_size ? size : batches->input_size + 1;
    allow_writing(&library->snapshot, buffer, size);
    return library->read_descriptor(descriptor, buffer, size);
}

// C++ asks for the locale, and sets it to the one that it is, around each real number.
static char *own_setlocale(int category, const char *name) {
    if (name && strcmp(name, "C") != 0) {
        step_down("it changes its locale");
    }
    return library->setlocale(category, name);
}

static char *own_strtok(char *text, const char *separators) {
    if (!text && !library->has_tokens) {
        end_resident_run(1);
    }
    library->has_tokens = 1;
    return library->strtok(text, separators);
}

// On Windows, it is the time since the process started.
static clock_t own_clock(void) {
    return (clock_t)((now_ns() - batches->started_ns) / (1000000000 / CLOCKS_PER_SEC));
}

// The library of threads makes these for the main thread too.
static HANDLE acquired(HANDLE handle) {
    return library->handles[next_place(&library->handle_count)] = handle;
}

static HANDLE own_create_event(SECURITY_ATTRIBUTES *who, BOOL stays, BOOL is_set, LPCSTR name) {
    return acquired(kept.CreateEventA(who, stays, is_set, name));
}

static HANDLE own_create_semaphore(SECURITY_ATTRIBUTES *who, LONG count, LONG most, LPCSTR name) {
    return acquired(kept.CreateSemaphoreA(who, count, most, name));
}

static BOOL own_duplicate_handle(HANDLE from, HANDLE handle, HANDLE to, HANDLE *copy, DWORD access,
                                 BOOL is_inherited, DWORD options) {
    HANDLE made;
    return kept.DuplicateHandle(from, handle, to, &made, access, is_inherited, options) &&
           (*copy = acquired(made));
}

static BOOL own_close_handle(HANDLE handle) {
    for (size_t index = 0; index < library->handle_count; index++) {
        if (library->handles[index] == handle) {
            library->handles[index] = library->handles[--library->handle_count];
            return kept.CloseHandle(handle);
        }
    }
    step_down("it closes a handle that it did not open");
}

static DWORD own_tls_alloc(void) {
    return library->slots[next_place(&library->slot_count)] = kept.TlsAlloc();
}

static const struct replacement REPLACEMENTS[] = {
    {"malloc", own_malloc},
    {"calloc", own_calloc},
    {"realloc", own_realloc},
    {"free", own_free},
    {"_strdup", own_strdup},
    {"_onexit", own_onexit},
    {"atexit", own_crt_atexit},
    {"_crt_atexit", own_crt_atexit},
    {"exit", own_exit},
    {"fread", own_fread},
    {"_read", own_read},
    {"setlocale", own_setlocale},
    {"strtok", own_strtok},
    {"clock", own_clock},
    {"CreateEventA", own_create_event},
    {"CreateSemaphoreA", own_create_semaphore},
    {"DuplicateHandle", own_duplicate_handle},
    {"CloseHandle", own_close_handle},
    {"TlsAlloc", own_tls_alloc},
#ifdef OBSERVED
    // A run that is cut short ends so. What it had yet to print does not matter.
    {"_exit", end_resident_run},
#endif
    {NULL, NULL},
};

// The names of these lead through the table of imports, which is about to change.
static void prepare_library(void) {
    library = own_memory(sizeof *library);
#ifdef _UCRT
    HMODULE dll = GetModuleHandleA("ucrtbase");
#else
    HMODULE dll = GetModuleHandleA("msvcrt");
#endif
    library->setlocale = (void *)GetProcAddress(dll, "setlocale");
    library->strtok = (void *)GetProcAddress(dll, "strtok");
    library->fread = (void *)GetProcAddress(dll, "fread");
    library->read_descriptor = (void *)GetProcAddress(dll, "_read");
}

static void reset_library(void) {
    while (library->handle_count > 0) {
        kept.CloseHandle(library->handles[--library->handle_count]);
    }
    while (library->slot_count > 0) {
        kept.TlsFree(library->slots[--library->slot_count]);
    }
    if (library->heap) {
        kept.HeapDestroy(library->heap);
    }
    library->heap = NULL;
    library->at_exit_count = 0;
    library->has_tokens = 0;
    srand(1);
}
