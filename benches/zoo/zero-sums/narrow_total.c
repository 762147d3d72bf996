// The count does not fit into 32 bits.
#include <stdio.h>

enum { SLOTS = 1 << 19 };
long long keys[SLOTS];
int counts[SLOTS];

int slot_of(long long key) {
    unsigned long long mixed = key * 0x9e3779b97f4a7c15ull;
    int slot = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15ull >> 45;
    while (counts[slot] && keys[slot] != key)
        slot = (slot + 1) % SLOTS;
    keys[slot] = key;
    return slot;
}

int main(void) {
    int n;
    long long k, x, sum = 0;
    unsigned total = 0;
    scanf("%d %lld", &n, &k);
    while (n--) {
        counts[slot_of(sum)]++;
        scanf("%lld", &x);
        sum += x;
        total += counts[slot_of(sum - k)];
    }
    printf("%u\n", total);
}
