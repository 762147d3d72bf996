// A last block that is full is said to be empty.
#include <stdio.h>

const long long BLOCK = 31622777;

int main(void) {
    long long n;
    scanf("%lld", &n);
    long long blocks = (n + BLOCK - 1) / BLOCK;
    long long last = n % BLOCK;
    printf("%lld %lld\n", blocks, last);
}
