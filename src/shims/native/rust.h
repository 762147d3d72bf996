// Answers the questions that Rust asks the kernel before `main`. In a resident worker the answers
// never change, and they would cost more than the rest of a small run. The link wraps these
// functions. A forked run really asks, as that leaves bytes which uninitialised memory would show.

#pragma once

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>

#ifdef CAN_RESIDE
#define IS_RESIDENT (resident != NULL)
#else
#define IS_RESIDENT 0
#endif

typedef void (*handler)(int);

int __real_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes);
int __real_poll(struct pollfd *watched, nfds_t count, int timeout);
int __real_sigaction(int number, const struct sigaction *action, struct sigaction *old);
handler __real_signal(int number, handler action);

// Where the stack ends, only to word an overflow nicely.
int __wrap_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    return IS_RESIDENT ? ENOSYS : __real_pthread_getattr_np(thread, attributes);
}

// Whether the three streams are open.
int __wrap_poll(struct pollfd *watched, nfds_t count, int timeout) {
    int is_that = IS_RESIDENT && count == 3 && timeout == 0 && watched[0].events == 0;
    return is_that ? 0 : __real_poll(watched, count, timeout);
}

// Whether crashes have a handler. If so, Rust sets none of its own.
int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    if (!IS_RESIDENT || action || !old || (number != SIGSEGV && number != SIGBUS)) {
        return __real_sigaction(number, action, old);
    }
    *old = (struct sigaction){.sa_handler = SIG_IGN};
    return 0;
}

// A worker's streams are never pipes.
handler __wrap_signal(int number, handler action) {
    return IS_RESIDENT && number == SIGPIPE ? SIG_DFL : __real_signal(number, action);
}
