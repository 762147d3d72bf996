// The worker's side of the protocol: takes batches of inputs, and records each run.

#pragma once

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { OUTPUT_FILE = 196, REQUESTS = 197, MESSAGES = 198, JOURNAL = 199 };
enum { LARGEST_REQUEST = 8 << 20, LARGEST_OUTPUT = 4 << 20, LONGEST_ARGUMENT = 63 };
enum { MARGIN = 16 << 20 };

struct batches {
    char **last_argument;
    uint64_t memory_mark;
    uint64_t started_ns;
    // Where the next input is, how many are left, and how much the journal holds.
    const char *cursor;
    uint32_t waiting;
    off_t journal_size;
    uint32_t input_size;
    char argument[LONGEST_ARGUMENT + 1];
    char request[LARGEST_REQUEST];
};

// For variables that are set only in a worker. They would otherwise lie right after the solution's
// arrays, where a read past the end would find them.
#ifdef __ELF__
#define APART __attribute__((section("crosscheck")))
#else
#define APART
#endif

// The state lies apart from the program's own memory, which resident runs put back.
APART static struct batches *batches;

static void say(const char *first, const char *second) {
    struct iovec parts[] = {
        {(void *)first, strlen(first)}, {(void *)second, strlen(second)}, {"\n", 1}};
    if (writev(MESSAGES, parts, 3) < 0) {
        abort();
    }
}

static _Noreturn void leave(void) {
#ifdef RESIDENT
    _Noreturn void __real__exit(int status);
    __real__exit(0);
#else
    _exit(0);
#endif
}

static _Noreturn void step_down(const char *reason) {
    say("down ", reason);
    leave();
}

// Shared memory never merges with a mapping of the program's.
static void *own_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (memory == MAP_FAILED) {
        step_down("there is no memory for a worker");
    }
    return memory;
}

// The solution's large blocks are mapped below the worker's. Running off their end must crash.
static void leave_margin(void) { mprotect(own_memory(MARGIN), MARGIN, PROT_NONE); }

static void prepare_batches(int argc, char **argv) {
    batches = own_memory(sizeof *batches);
    batches->last_argument = argc > 1 ? &argv[argc - 1] : NULL;
    const char *digit = getenv("CROSSCHECK_MEMORY");
    for (; digit && *digit; digit++) {
        batches->memory_mark = batches->memory_mark * 10 + (uint64_t)(*digit - '0');
    }
}

static void receive(void *into, size_t size) {
    struct iovec rest = {into, size};
    while (rest.iov_len > 0) {
        ssize_t got = readv(REQUESTS, &rest, 1);
        if (got <= 0) {
            leave();
        }
        rest = (struct iovec){(char *)rest.iov_base + got, rest.iov_len - (size_t)got};
    }
}

static uint32_t take_number(void) {
    uint32_t number;
    memcpy(&number, batches->cursor, sizeof number);
    batches->cursor += sizeof number;
    return number;
}

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

// Puts the next input in the file behind `stdin_copy`, waiting for a batch if need be.
static void begin_run(int stdin_copy) {
    if (batches->waiting == 0 || batches->journal_size > LARGEST_OUTPUT) {
        // Its addresses are random, and stay the same for as long as it lives.
        say(batches->cursor ? "done" : "ready random", "");
        uint32_t size;
        receive(&size, sizeof size);
        if (size > LARGEST_REQUEST) {
            leave();
        }
        receive(batches->request, size);
        batches->cursor = batches->request;
        batches->waiting = take_number();
        batches->journal_size = 0;
    }
    batches->waiting--;
    uint32_t size = take_number();
    if (size > 0) {
        if (size > LONGEST_ARGUMENT || !batches->last_argument) {
            step_down("its arguments cannot be changed");
        }
        memcpy(batches->argument, batches->cursor, size);
        batches->argument[size] = '\0';
        *batches->last_argument = batches->argument;
        batches->cursor += size;
    }
    size = take_number();
    if (pwrite(stdin_copy, batches->cursor, size, 0) != (ssize_t)size ||
        (size < batches->input_size && ftruncate(stdin_copy, size) != 0)) {
        leave();
    }
    batches->input_size = size;
    batches->cursor += size;
    batches->started_ns = now_ns();
}

static int is_past_memory_mark(const struct rusage *usage) {
#ifdef __APPLE__
    return (uint64_t)usage->ru_maxrss > batches->memory_mark;
#else
    return (uint64_t)usage->ru_maxrss * 1024 > batches->memory_mark;
#endif
}

// A run that is not clean goes to a fresh process.
static void record_run(int is_clean, const void *output, size_t size) {
    is_clean = is_clean && size <= LARGEST_OUTPUT;
    uint32_t micros = (uint32_t)((now_ns() - batches->started_ns) / 1000);
    uint32_t header[] = {!is_clean, micros, is_clean ? (uint32_t)size : 0};
    struct iovec parts[] = {{header, sizeof header}, {(void *)output, header[2]}};
    ssize_t whole = (ssize_t)(sizeof header + header[2]);
    if (pwritev(JOURNAL, parts, 2, batches->journal_size) != whole) {
        leave();
    }
    batches->journal_size += whole;
}
