#include <stdio.h>
#include <stdlib.h>

int a[200000];

int compare(const void *x, const void *y) { return *(const int *)x - *(const int *)y; }

int main(void) {
    int n, count = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d", &a[i]);
    qsort(a, n, sizeof *a, compare);
    for (int i = 0; i < n; i++)
        count += i == 0 || a[i] != a[i - 1];
    printf("%d\n", count);
}
