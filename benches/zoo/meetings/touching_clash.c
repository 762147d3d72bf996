// Refuses a meeting that starts exactly when the last one ends.
#include "meetings.h"

static int by_end(const void *left, const void *right) {
    const Meeting *a = left, *b = right;
    return a->end - b->end;
}

int main(void) {
    int count = 0, busy_until = -1;
    read_meetings();
    qsort(meetings, n, sizeof *meetings, by_end);
    for (int i = 0; i < n; i++)
        if (meetings[i].start > busy_until) {
            busy_until = meetings[i].end;
            count++;
        }
    printf("%d\n", count);
}
