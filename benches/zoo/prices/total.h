#include <stdio.h>

static long long cents(double price);

int main(void) {
    int n;
    double price;
    long long total = 0;
    scanf("%d", &n);
    while (n--) {
        scanf("%lf", &price);
        total += cents(price);
    }
    printf("%lld\n", total);
}
