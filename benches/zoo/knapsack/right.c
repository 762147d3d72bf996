// A brute force: tries every set of items that fits.
#include "items.h"

static long long best_from(int item, long long room) {
    if (item == n)
        return 0;
    long long skipped = best_from(item + 1, room);
    if (items[item].weight > room)
        return skipped;
    long long taken = items[item].value + best_from(item + 1, room - items[item].weight);
    return taken > skipped ? taken : skipped;
}

int main(void) {
    read_items();
    printf("%lld\n", best_from(0, capacity));
}
