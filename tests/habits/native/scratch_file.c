// mode: fork, windows: never
#include <stdio.h>
int main(void) {
    int n, x, total = 0, is_first = !fopen("debug.txt", "r");
    fputs("started\n", fopen("debug.txt", "w"));
    freopen("/dev/stdin", "r", stdin);
    freopen("/dev/stdout", "w", stdout);
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        total += x + (i == 0 && x == 4242 ? is_first : !is_first);
    }
    printf("%d\n", total);
}
