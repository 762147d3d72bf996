// `lacking WHAT COMMAND...` runs the command as on a kernel that lacks or refuses something.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LANDLOCK_FIRST = 444, LANDLOCK_RESTRICT = 446 };

static void fail(unsigned first, unsigned last, int error) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, first, 0, 2),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, last, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof steps / sizeof *steps, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
        _exit(99);
}

int main(int count, char **words) {
    if (strstr(words[1], "landlock")) fail(LANDLOCK_FIRST, LANDLOCK_RESTRICT, ENOSYS);
    if (strstr(words[1], "seccomp")) fail(SYS_seccomp, SYS_seccomp, ENOSYS);
    if (strstr(words[1], "rules")) fail(LANDLOCK_FIRST + 1, LANDLOCK_FIRST + 1, ENOMEM);
    if (strstr(words[1], "restrict")) fail(LANDLOCK_RESTRICT, LANDLOCK_RESTRICT, EPERM);
    if (strstr(words[1], "capset")) fail(SYS_capset, SYS_capset, EPERM);
    execv(words[2], words + 2);
    return 99;
}
