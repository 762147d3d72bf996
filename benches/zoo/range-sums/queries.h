#include <stdio.h>

static int n;
static long long a[200001];

static void build(void);
static void set(int at, int value);
static long long sum(int left, int right);

int main(void) {
    int queries, kind, x, y;
    scanf("%d %d", &n, &queries);
    for (int i = 1; i <= n; i++)
        scanf("%lld", &a[i]);
    build();
    while (queries--) {
        scanf("%d %d %d", &kind, &x, &y);
        if (kind == 1)
            set(x, y);
        else
            printf("%lld\n", sum(x, y));
    }
}
