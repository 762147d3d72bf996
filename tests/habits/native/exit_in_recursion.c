// mode: resident
#include <stdio.h>
#include <stdlib.h>
static int total, handlers;
static void report(void) { printf("%d\n", total + handlers++); }
static void down(int left, int first) {
    int x;
    if (left == 0) exit(0);
    scanf("%d", &x);
    total += x;
    if (first && x == 4242) exit(3);
    down(left - 1, 0);
}
int main(void) {
    int n;
    atexit(report);
    scanf("%d", &n);
    down(n, 1);
    return 1;
}
