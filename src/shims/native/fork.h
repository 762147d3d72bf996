// The fork server: each run is a copy of the process as it was before its constructors.

#pragma once

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "batch.h"

#ifdef __GLIBC__
pid_t __fork(void);
#define FORK __fork
#else
#define FORK fork
#endif

// Links are the harness's: they stand for a problem's named files.
static void remove_leftovers(DIR *folder) {
    rewinddir(folder);
    for (struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        int is_kept = entry->d_type == DT_LNK || !strcmp(name, ".") || !strcmp(name, "..");
        if (!is_kept && unlinkat(dirfd(folder), name, 0) != 0) {
            step_down("it makes folders");
        }
    }
}

// Returns in each child, which goes on to start as any process does.
static void serve_by_forking(void) {
    int answer = getenv("CROSSCHECK_OUTPUT_FILE") ? OUTPUT_FILE : STDOUT_FILENO;
    char *output = own_memory(LARGEST_OUTPUT + 1);
    DIR *folder = opendir(".");
    if (!folder) {
        step_down("its folder cannot be listed");
    }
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
