// Steps down at the first system call whose effect a snapshot could not undo.

#pragma once

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "batch.h"

// The worker's own copies of stdin and stdout.
enum { STDIN_COPY = 194, STDOUT_COPY = 195 };

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ANSWER(action) BPF_STMT(BPF_RET | BPF_K, action)
#define ALLOW(name) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), ANSWER(SECCOMP_RET_ALLOW)
// Allows the call if its argument, masked, has the value; otherwise the next rule is tried.
#define ALLOW_IF(name, argument, mask, value)                                                      \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 5), LOAD(args[argument]),                   \
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, mask), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), \
        ANSWER(SECCOMP_RET_ALLOW), LOAD(nr)

static const struct sock_filter HARMLESS_CALLS[] = {
    LOAD(nr),
    ALLOW(read), ALLOW(write), ALLOW(lseek), ALLOW(readv), ALLOW(writev), ALLOW(pread64),
    ALLOW(fstat), ALLOW(newfstatat), ALLOW(ioctl), ALLOW(close), ALLOW(ppoll), ALLOW(getrusage),
    ALLOW(brk), ALLOW(munmap), ALLOW(mremap), ALLOW(mprotect), ALLOW(madvise), ALLOW(mincore),
    ALLOW(futex), ALLOW(set_robust_list), ALLOW(sched_yield), ALLOW(sched_getaffinity), ALLOW(exit),
    ALLOW(exit_group), ALLOW(rt_sigprocmask), ALLOW(rt_sigreturn), ALLOW(getpid), ALLOW(gettid),
    ALLOW(tgkill), ALLOW(getrandom), ALLOW(prlimit64), ALLOW(sysinfo), ALLOW(gettimeofday),
    ALLOW(nanosleep), ALLOW(clock_nanosleep),
#ifdef SYS_rseq
    ALLOW(rseq),
#endif
#ifdef SYS_statx
    ALLOW(statx),
#endif
#ifdef __x86_64__
    ALLOW(poll), ALLOW(time),
#endif
    ALLOW_IF(pwritev, 0, ~0u, JOURNAL),
    ALLOW_IF(pwrite64, 0, ~0u, STDIN_COPY),
    ALLOW_IF(ftruncate, 0, ~0u, STDIN_COPY),
    ALLOW_IF(dup3, 0, ~1u, STDIN_COPY),
    ALLOW_IF(mmap, 3, MAP_FIXED, 0),
    ALLOW_IF(clone, 0, CLONE_THREAD, CLONE_THREAD),
    ALLOW_IF(prctl, 0, ~0u, PR_SET_NAME),
    ALLOW_IF(fcntl, 1, ~2u, F_GETFD),
    // The wall clocks, and not those of CPU time, which would run on from the last input.
    ALLOW_IF(clock_gettime, 0, ~5u, 0),
    // Questions, and the two signals of glibc's own threads.
    ALLOW_IF(rt_sigaction, 1, ~0u, 0),
    ALLOW_IF(rt_sigaction, 0, ~1u, 32),
#ifdef SYS_clone3
    // Its flags cannot be seen from here. Without it, glibc uses `clone`.
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone3, 0, 1), ANSWER(SECCOMP_RET_ERRNO | ENOSYS),
#endif
    ANSWER(SECCOMP_RET_TRAP),
};

static void on_other_call(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)context;
    switch (info->si_syscall) {
    case SYS_openat:
        step_down("it opens files");
    case SYS_clone:
        step_down("it starts processes");
    case SYS_rt_sigaction:
    case SYS_sigaltstack:
        step_down("it handles signals");
    case SYS_clock_gettime:
    case SYS_times:
        step_down("it reads its CPU time");
    default:
        step_down("it makes a system call that cannot be undone");
    }
}

static void raise_guard(void) {
    sigaction(SIGSYS, &(struct sigaction){.sa_sigaction = on_other_call, .sa_flags = SA_SIGINFO}, NULL);
    struct sock_fprog filter = {sizeof HARMLESS_CALLS / sizeof *HARMLESS_CALLS,
                                (struct sock_filter *)HARMLESS_CALLS};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
        syscall(SYS_seccomp, (long)SECCOMP_SET_MODE_FILTER, (long)SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) != 0) {
        step_down("this kernel has no seccomp");
    }
}
