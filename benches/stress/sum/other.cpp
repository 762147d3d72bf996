#include <cstdio>

int main() {
    long long n, value, total = 0;
    scanf("%lld", &n);
    while (n-- && scanf("%lld", &value) == 1) total += value;
    printf("%lld\n", total);
}
