// The fork server: each run is a copy of the process as it was before its constructors.

#pragma once

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include "batch.h"
#include "unix_memory.h"

#ifdef __GLIBC__
pid_t __fork(void);
#define FORK __fork
#else
#define FORK fork
#endif

// Links are the harness's: they stand for a problem's named files.
static void remove_leftover(int folder, const char *name, int type) {
    int is_kept = type == DT_LNK || !strcmp(name, ".") || !strcmp(name, "..");
    if (!is_kept && unlinkat(folder, name, 0) != 0) {
        step_down("it makes folders");
    }
}

#ifdef __linux__
// `opendir` would use the heap, which each run must find as a fresh process does.
static void remove_leftovers(int folder) {
    struct entry {
        uint64_t inode, next;
        unsigned short size;
        unsigned char type;
        char name[];
    };
    _Alignas(struct entry) char entries[1024];
    lseek(folder, 0, SEEK_SET);
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            const struct entry *entry = (const struct entry *)(entries + at);
            remove_leftover(folder, entry->name, entry->type);
            at += entry->size;
        }
    }
}
#else
static void remove_leftovers(int folder) {
    DIR *entries = fdopendir(dup(folder));
    if (!entries) {
        step_down("its folder cannot be listed");
    }
    rewinddir(entries);
    for (struct dirent *entry; (entry = readdir(entries));) {
        remove_leftover(folder, entry->d_name, entry->d_type);
    }
    closedir(entries);
}
#endif

// Returns in each child, which goes on to start as any process does.
static void serve_by_forking(void) {
    int answer = getenv("CROSSCHECK_OUTPUT_FILE") ? OUTPUT_FILE : STDOUT_FILENO;
    char *output = own_memory(LARGEST_OUTPUT + 1);
    int folder = openat(AT_FDCWD, ".", O_RDONLY);
    if (folder < 0) {
        step_down("its folder cannot be listed");
    }
    leave_margin();
    for (;;) {
        // The last run may have written to its own stdin.
        batches->input_size = UINT32_MAX;
        begin_run(STDIN_FILENO);
        lseek(STDIN_FILENO, 0, SEEK_SET);
        pid_t child = FORK();
        if (child == 0) {
            return;
        }
        int status;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) != child) {
            leave();
        }
        ssize_t size = pread(answer, output, LARGEST_OUTPUT + 1, 0);
        record_run(status == 0 && size >= 0 && !is_past_memory_mark(&usage), output, (size_t)size);
        if (ftruncate(STDOUT_FILENO, 0) != 0 || (answer == OUTPUT_FILE && ftruncate(answer, 0))) {
            leave();
        }
        lseek(STDOUT_FILENO, 0, SEEK_SET);
        lseek(answer, 0, SEEK_SET);
        remove_leftovers(folder);
    }
}
