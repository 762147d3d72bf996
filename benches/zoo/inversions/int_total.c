// The total is an int.
#include "larger.h"

int main(void) {
    int n, total = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        total += read_and_count_larger(n);
    printf("%d\n", total);
}
