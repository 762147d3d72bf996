// A polynomial hash modulo 2^64.
#include <stdio.h>

char s[100001], t[100001];

int main(void) {
    int n;
    scanf("%d %s %s", &n, s, t);
    unsigned long long first = 0, second = 0;
    for (int i = 0; i < n; i++)
        first = first * 131 + s[i], second = second * 131 + t[i];
    puts(first == second ? "YES" : "NO");
}
