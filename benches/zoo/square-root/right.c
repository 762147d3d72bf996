#include "search.h"

int main(void) {
    printf("%lld\n", root_below(1000000001));
}
