#include <stdio.h>

static int n, a[200000];
static long long count[1000001];

static long long solve(void);

int main(void) {
    int tests;
    scanf("%d", &tests);
    while (tests--) {
        scanf("%d", &n);
        for (int i = 0; i < n; i++)
            scanf("%d", &a[i]);
        printf("%lld\n", solve());
    }
}
