#include <stdio.h>

typedef struct {
    long long weight, value;
} Item;
static Item items[100];
static int n, capacity;

static void read_items(void) {
    scanf("%d %d", &n, &capacity);
    for (int i = 0; i < n; i++)
        scanf("%lld %lld", &items[i].weight, &items[i].value);
}
