// A wrong greedy: takes the shortest meeting that still fits.
#include "meetings.h"

static int by_length(const void *left, const void *right) {
    const Meeting *a = left, *b = right;
    int longer = (a->end - a->start) - (b->end - b->start);
    return longer ? longer : a->start - b->start;
}

int main(void) {
    int count = 0;
    read_meetings();
    qsort(meetings, n, sizeof *meetings, by_length);
    for (int i = 0; i < n; i++) {
        int fits = 1;
        for (int j = 0; fits && j < count; j++)
            fits = meetings[j].end <= meetings[i].start || meetings[i].end <= meetings[j].start;
        if (fits)
            meetings[count++] = meetings[i];
    }
    printf("%d\n", count);
}
