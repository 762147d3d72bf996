#include "table.h"

int main(void) {
    printf("%lld\n", cheapest(1e18));
}
