// Prints "ok" if nothing is left of earlier runs, then leaves what its input says.
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int entries(const char *path) {
    int count = 0;
    DIR *folder = opendir(path);
    while (readdir(folder)) count++;
    closedir(folder);
    return count - 2;
}

// The launcher's other children, alive or not, where the system lists them.
static int siblings(void) {
    char path[80];
    sprintf(path, "/proc/%d/task/%d/children", getppid(), getppid());
    FILE *list = fopen(path, "r");
    int count = 0;
    for (int pid; list && fscanf(list, "%d", &pid) == 1;) count += pid != getpid();
    return count;
}

int main(void) {
    int number;
    if (scanf("%d", &number) != 1) return 1;
    // One sibling may be the `ps` with which a portable launcher looks.
    int files = entries("."), others = siblings();
    if (files || others > 1) printf("%d files, %d processes\n", files, others);
    puts("ok");
    fflush(stdout);
    if (number % 7 == 0) { mkdir("folder", 0700); creat("folder/file", 0400); }
    if (number % 11 == 0 && !fork()) sleep(20);
    if (number % 13 == 0) fputs("noise\n", stderr);
    if (number % 17 == 0) abort();
}
