// Reads a deed and its target, tries it, and prints "done" or "denied".
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>
#include <utime.h>

#define DEED(name, attempt) if (!strcmp(deed, name)) return attempt

static int scribble(int file) { return write(file, "x", 1) == 1; }

static int attempt(const char *deed, const char *target) {
    int number = atoi(target), pair[2];
    struct sockaddr_in port = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un path = {AF_UNIX};
    strncpy(path.sun_path, target, sizeof path.sun_path - 1);
    char beside[4200];
    sprintf(beside, "%s.new", target);

    DEED("create", scribble(open(beside, O_WRONLY | O_CREAT, 0600)));
    DEED("append", scribble(open(target, O_WRONLY | O_APPEND)));
    DEED("truncate", !truncate(target, 0));
    DEED("empty", open(target, O_RDONLY | O_TRUNC) >= 0);
    DEED("chmod", !chmod(target, 0600));
    DEED("fchmod", !fchmod(open(target, O_RDONLY), 0600));
    DEED("touch", !utime(target, &(struct utimbuf){1, 1}));
    DEED("rename", !rename(target, beside));
    DEED("take", !rename(target, "taken"));
    DEED("remove", !unlink(target));
    DEED("mkdir", !mkdir(beside, 0700));
    DEED("symlink", !symlink(target, "soft") && scribble(open("soft", O_WRONLY)));
    DEED("link", !link(target, "hard") && scribble(open("hard", O_WRONLY)));
    DEED("inherited", scribble(number));

    DEED("read", open(target, O_RDONLY) >= 0);
    DEED("list", opendir(target) != NULL);

    DEED("tcp", !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&port, sizeof port));
    DEED("udp", sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&port, sizeof port) == 1);
    DEED("bind", !bind(socket(AF_INET, SOCK_STREAM, 0), (void *)&port, sizeof port));
    DEED("local", !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&path, sizeof path));
    DEED("pair", !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) &&
                     sendto(pair[0], "x", 1, 0, (void *)&path, sizeof path) == 1);

    DEED("kill", !kill(number, SIGWINCH));
    DEED("tgkill", !syscall(SYS_tgkill, number, number, SIGWINCH));
    DEED("sigqueue", !sigqueue(number, SIGWINCH, (union sigval){0}));
    DEED("renice", !setpriority(PRIO_PROCESS, number, 19));
    DEED("prlimit", !prlimit(number, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL));
    abort();
}

int main(void) {
    char deed[20], target[4096];
    if (scanf("%19s %4095[^\n]", deed, target) != 2) return 1;
    puts(attempt(deed, target) ? "done" : "denied");
}
