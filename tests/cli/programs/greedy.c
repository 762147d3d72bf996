// Reads a way to use the machine and an amount, and prints "ok" if it lives through it.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define WAY(name) if (!strcmp(way, name))
#define TIMES(count) for (long i = 0; i < (count); i++)
#define MB (1L << 20)

volatile char global[900 * MB];
static char block[MB];

static void touch(volatile char *memory, long mb) { TIMES(mb * MB / 4096) memory[i * 4096] = 1; }
static int down(int n) { volatile char frame[200]; frame[0] = 1; return n ? down(n - 1) + frame[0] : 0; }
static void *rest(void *unused) { sleep(3); return unused; }
static void *grow(void *mb) { touch(global, (long)mb); _exit(0); }
static int fill(int file, long mb) { TIMES(mb) write(file, block, MB); return file; }

static int new_file(long number) {
    char name[30];
    sprintf(name, "%ld", number);
    return open(name, O_WRONLY | O_CREAT, 0600);
}

int main(void) {
    char way[20];
    long n;
    pthread_t thread;
    if (scanf("%19s %ld", way, &n) != 2) return 1;

    WAY("at-once") touch(malloc(n * MB), n);
    WAY("bit-by-bit") TIMES(n) touch(malloc(MB), 1);
    WAY("global") touch(global, n);
    WAY("stack") down(n * MB / 200);
    WAY("then-crash") { touch(global, n); abort(); }
    WAY("in-thread") { pthread_create(&thread, NULL, grow, (void *)n); pthread_exit(NULL); }
    WAY("reserve") {
        char *all = mmap(NULL, n * MB, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
        if (all == MAP_FAILED || mprotect(all, MB, PROT_WRITE)) return 1;
        touch(all, 1);
    }
    WAY("unmapped") TIMES(n) {
        char *part = mmap(NULL, MB + 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
        touch(part, 1);
        munmap(part, MB);
    }
    // Four children, each with its own memory or all with their parent's.
    WAY("apart") { TIMES(4) if (!fork()) { touch(global, n); sleep(5); _exit(0); } TIMES(4) wait(NULL); }
    WAY("shared") { touch(global, n); TIMES(4) if (!fork()) { sleep(3); _exit(0); } usleep(200000); }

    WAY("processes") { TIMES(n) if (!fork()) { sleep(3); _exit(0); } usleep(n > 64 ? 3000000 : 100000); }
    WAY("threads") {
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, MB / 4);
        TIMES(n) if (pthread_create(&thread, &small, rest, NULL)) return 1;
        usleep(n > 1024 ? 3000000 : 100000);
    }
    WAY("files") TIMES(n) close(new_file(i));
    WAY("disk") TIMES(n / 10) close(fill(new_file(i), 10));
    WAY("unlinked") { TIMES(n / 10) { int file = new_file(0); unlink("0"); fill(file, 10); } sleep(3); }
    WAY("locked") { mkdir("a", 0700); mkdir("a/b", 0); mkdir("c", 0500); }
    WAY("deep") TIMES(n) { mkdir("folder", 0700); chdir("folder"); }

    WAY("burn") while (clock() < n * (CLOCKS_PER_SEC / 1000)) {}
    WAY("sleep") usleep(n * 1000);
    WAY("print") { lseek(1, n * MB, SEEK_SET); }
    WAY("exit") return n;
    WAY("wrong") puts("not");
    puts("ok");
}
