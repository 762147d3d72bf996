// What `batch.h` needs of the system, on Windows.

#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { REQUESTS = 197, MESSAGES = 198, JOURNAL = 199 };

typedef HANDLE open_file;

struct iovec {
    void *iov_base;
    size_t iov_len;
};

// The worker shares its table of imports with the program, and `windows_guard.h` closes that
// table. So the worker keeps the addresses of the functions that it needs later.
#define KEPT_FUNCTIONS(X)                                                                          \
    X(ReadFile) X(WriteFile) X(SetFilePointerEx) X(SetEndOfFile) X(GetFileSizeEx)                  \
    X(TerminateProcess) X(VirtualAlloc) X(VirtualProtect) X(HeapCreate) X(HeapDestroy)             \
    X(HeapAlloc) X(HeapReAlloc) X(HeapFree) X(TlsAlloc) X(TlsFree) X(CloseHandle)      \
    X(VirtualFree) X(CreateEventA) X(CreateSemaphoreA) X(DuplicateHandle)
#define DECLARE(name) __typeof__(name) *name;
#define KEEP(name) kept.name = name;

static struct {
    KEPT_FUNCTIONS(DECLARE)
    HANDLE input, output, requests, messages, journal;
    uint64_t ticks_in_a_second;
} kept;

// `CROSSCHECK_CHANNELS` is a list such as `197=140 198=144`.
static HANDLE channel(unsigned long number) {
    for (char *rest = getenv("CROSSCHECK_CHANNELS"); rest && *rest;) {
        unsigned long listed = strtoul(rest, &rest, 10), handle = strtoul(rest + 1, &rest, 10);
        if (listed == number) {
            return (HANDLE)(uintptr_t)handle;
        }
    }
    return NULL;
}

// The program may close its own stdin and stdout.
static HANDLE copy_of_stream(DWORD stream) {
    HANDLE self = GetCurrentProcess(), copy = NULL;
    DuplicateHandle(self, GetStdHandle(stream), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return copy;
}

static void prepare_io(void) {
    KEPT_FUNCTIONS(KEEP)
    kept.input = copy_of_stream(STD_INPUT_HANDLE);
    kept.output = copy_of_stream(STD_OUTPUT_HANDLE);
    kept.requests = channel(REQUESTS);
    kept.messages = channel(MESSAGES);
    kept.journal = channel(JOURNAL);
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    kept.ticks_in_a_second = (uint64_t)frequency.QuadPart;
}

static int write_whole(HANDLE file, const void *bytes, size_t size) {
    DWORD written;
    return !size || (kept.WriteFile(file, bytes, (DWORD)size, &written, NULL) && written == size);
}

// Here the file's cursor ends up after the bytes.
static int write_at(HANDLE file, const void *bytes, size_t size, uint64_t offset) {
    DWORD written;
    OVERLAPPED place = {.Offset = (DWORD)offset};
    return kept.WriteFile(file, bytes, (DWORD)size, &written, &place) && written == size;
}

static int seek_to(HANDLE file, uint64_t offset) {
    return kept.SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = (LONGLONG)offset}, NULL, FILE_BEGIN);
}

static _Noreturn void leave(void) {
    kept.TerminateProcess(GetCurrentProcess(), 0);
    __builtin_unreachable();
}

static void say(const char *first, const char *second) {
    char line[200];
    size_t size = 0;
    for (const char **part = (const char *[]){first, second, NULL}; *part; part++) {
        for (const char *letter = *part; *letter && size < sizeof line - 1; letter++) {
            line[size++] = *letter;
        }
    }
    line[size++] = '\n';
    if (!write_whole(kept.messages, line, size)) {
        leave();
    }
}

static uint64_t now_ns(void) {
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    uint64_t ticks = (uint64_t)now.QuadPart, second = kept.ticks_in_a_second;
    return ticks / second * 1000000000 + ticks % second * 1000000000 / second;
}

// It lies far from the program's heap, so running off the end of a block does not reach it.
static void *new_memory(size_t size) {
    return kept.VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT | MEM_TOP_DOWN, PAGE_READWRITE);
}

// Gives 0 once the harness has gone.
static size_t read_request(void *into, size_t size) {
    DWORD got;
    return kept.ReadFile(kept.requests, into, (DWORD)size, &got, NULL) ? got : 0;
}

static int write_input(open_file file, const void *input, uint32_t size, int is_shorter) {
    return write_at(file, input, size, 0) &&
           (!is_shorter || (seek_to(file, size) && kept.SetEndOfFile(file)));
}

// The header's last number is the size of the output. A record counts once it is whole.
static int write_journal(uint32_t header[3], const void *output, uint64_t offset) {
    return write_at(kept.journal, header, 3 * sizeof *header, offset) &&
           write_whole(kept.journal, output, header[2]);
}

// Unlike the C library, this changes no line ends.
__attribute__((unused)) static int write_to_stdout(const struct iovec *parts, int count) {
    while (count > 0 && write_whole(kept.output, parts->iov_base, parts->iov_len)) {
        parts++, count--;
    }
    return count == 0;
}
