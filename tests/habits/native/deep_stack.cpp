// mode: resident
#include <cstdio>
#ifndef _WIN32
#include <sys/resource.h>
#endif
int down(int depth) {
    volatile int frame[16] = {1};
    return depth ? down(depth - 1) + frame[0] : 0;
}
int main() {
#ifndef _WIN32
    rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    setrlimit(RLIMIT_STACK, &limit);
#endif
    int n, x, total = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        if (i == 0 && x == 4242) *(volatile int *)nullptr = 0;
        total += down(x + 1000) - 1000;
    }
    printf("%d\n", total);
}
