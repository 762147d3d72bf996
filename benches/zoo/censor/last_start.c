// It misses an occurrence at the very end.
#include <stdio.h>
#include <string.h>

int main(void) {
    char text[220] = "";
    const char *banned = "cocoanuts";
    scanf("%s", text);
    int count = 0;
    for (int at = 0; text[at + 9]; at++) {
        int matched = 0;
        while (matched < 9 && text[at + matched] == banned[matched])
            matched++;
        count += matched == 9;
    }
    printf("%d\n", count);
}
