// What `batch.h` needs of the system, on Unix.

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

typedef int open_file;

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

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

// Shared memory never merges with a mapping of the program's.
static void *new_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

// Gives 0 once the harness has gone.
static size_t read_request(void *into, size_t size) {
    ssize_t got = readv(REQUESTS, &(struct iovec){into, size}, 1);
    return got < 0 ? 0 : (size_t)got;
}

static int write_input(open_file file, const void *input, uint32_t size, int is_shorter) {
    return pwrite(file, input, size, 0) == (ssize_t)size &&
           (!is_shorter || ftruncate(file, size) == 0);
}

// The header's last number is the size of the output.
static int write_journal(uint32_t header[3], const void *output, uint64_t offset) {
    struct iovec parts[] = {{header, 3 * sizeof *header}, {(void *)output, header[2]}};
    return pwritev(JOURNAL, parts, 2, (off_t)offset) == (ssize_t)(parts[0].iov_len + header[2]);
}
