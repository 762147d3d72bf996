// A brute force: tries every schedule.
#include "meetings.h"

static int most_from(int time) {
    int best = 0;
    for (int i = 0; i < n; i++)
        if (meetings[i].start >= time) {
            int count = 1 + most_from(meetings[i].end);
            if (count > best)
                best = count;
        }
    return best;
}

int main(void) {
    read_meetings();
    printf("%d\n", most_from(0));
}
