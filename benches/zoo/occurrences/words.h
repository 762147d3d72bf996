#include <stdio.h>
#include <string.h>

static char text[1000001], pattern[1000001];
static int n, m;

static int occurrences(void);

int main(void) {
    scanf("%s %s", text, pattern);
    n = strlen(text);
    m = strlen(pattern);
    printf("%d\n", occurrences());
}
