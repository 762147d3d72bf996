// The count does not fit into 32 bits.
#include <stdio.h>

int counts[400001];

int main(void) {
    int n, x;
    unsigned pairs = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        pairs += counts[x - i + n]++;
    }
    printf("%u\n", pairs);
}
