#include <stdio.h>

int main(void) {
    long long a, b, c, grams;
    scanf("%lld %lld %lld %lld", &a, &b, &c, &grams);
    long long price = 5;
    if (grams > 31750400)
        price += 20;
    if (a + 2 * b + 2 * c > 2743200)
        price += 7;
    if (a * b >= 1234321987)
        price += 3;
    printf("%lld\n", price);
}
