// mode: resident
#include <cstdio>
#include <cstdlib>
int count[60000000];
int main() {
    int n, x, total = 0;
    int *large = (int *)calloc(1000000, sizeof(int)), *small = (int *)calloc(20000, sizeof(int));
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        int place = x + 5000;
        total += x + count[place * 6000 + i]++ + large[place * 100 + i]++ + small[place % 2000 * 10 + i]++;
        total += i == 0 && x == 4242 && !count[59999999];
    }
    count[59999999] = 1;
    printf("%d\n", total);
}
