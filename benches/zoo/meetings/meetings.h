#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int start, end;
} Meeting;
static Meeting meetings[200000];
static int n;

static void read_meetings(void) {
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d %d", &meetings[i].start, &meetings[i].end);
}
