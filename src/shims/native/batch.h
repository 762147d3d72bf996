// The worker's side of the protocol: takes batches of inputs, and records each run.

#pragma once

#ifdef _WIN32
#include "windows_io.h"
#else
#include "unix_io.h"
#endif

enum { LARGEST_REQUEST = 8 << 20, LARGEST_OUTPUT = 4 << 20, LONGEST_ARGUMENT = 63 };

struct batches {
    char **last_argument;
    uint64_t memory_mark;
    uint64_t started_ns;
    // Where the next input is, how many are left, and how much the journal holds.
    const char *cursor;
    uint32_t waiting;
    uint64_t journal_size;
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

static _Noreturn void step_down(const char *reason) {
    say("down ", reason);
    leave();
}

static void *own_memory(size_t size) {
    void *memory = new_memory(size);
    if (!memory) {
        step_down("there is no memory for a worker");
    }
    return memory;
}

static void prepare_batches(int argc, char **argv) {
    batches = own_memory(sizeof *batches);
    batches->last_argument = argc > 1 ? &argv[argc - 1] : NULL;
    const char *digit = getenv("CROSSCHECK_MEMORY");
    for (; digit && *digit; digit++) {
        batches->memory_mark = batches->memory_mark * 10 + (uint64_t)(*digit - '0');
    }
}

static void receive(void *into, size_t size) {
    for (size_t done = 0, got; done < size; done += got) {
        if (!(got = read_request((char *)into + done, size - done))) {
            leave();
        }
    }
}

static uint32_t take_number(void) {
    uint32_t number;
    memcpy(&number, batches->cursor, sizeof number);
    batches->cursor += sizeof number;
    return number;
}

// Puts the next input in the file behind `stdin_copy`, waiting for a batch if need be.
static void begin_run(open_file stdin_copy) {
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
    if (!write_input(stdin_copy, batches->cursor, size, size < batches->input_size)) {
        leave();
    }
    batches->input_size = size;
    batches->cursor += size;
    batches->started_ns = now_ns();
}

// A run that is not clean goes to a fresh process.
static void record_run(int is_clean, const void *output, size_t size) {
    is_clean = is_clean && size <= LARGEST_OUTPUT;
    uint32_t micros = (uint32_t)((now_ns() - batches->started_ns) / 1000);
    uint32_t header[] = {!is_clean, micros, is_clean ? (uint32_t)size : 0};
    if (!write_journal(header, output, batches->journal_size)) {
        leave();
    }
    batches->journal_size += sizeof header + header[2];
}
