// Preloaded, it makes Landlock refuse every ruleset that scopes signals, as RHEL 9's does.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdint.h>

enum { CREATE_RULESET = 444, SCOPE_SIGNAL = 1 << 1 };
struct ruleset {
    uint64_t files, network, scopes;
};
static long (*next)(long, ...);

__attribute__((constructor)) static void find_next(void) { next = dlsym(RTLD_NEXT, "syscall"); }

long syscall(long number, long a, long b, long c, long d, long e, long f) {
    const struct ruleset *wanted = (const struct ruleset *)a;
    if (number == CREATE_RULESET && b >= (long)sizeof *wanted && wanted->scopes & SCOPE_SIGNAL) {
        errno = EINVAL;
        return -1;
    }
    return next(number, a, b, c, d, e, f);
}
