// mode: fork, windows: never
#include <signal.h>
#include <stdio.h>
#include <time.h>
static void ignore(int number) { (void)number; }
int main(void) {
    int n, x, total = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        if (i == 0 && x == 4242) raise(SIGUSR1);
        total += x;
    }
    signal(SIGUSR1, ignore);
    fprintf(stderr, "%ld ticks\n", (long)clock());
    printf("%d\n", total);
}
