// The two matches may overlap, and then have more than ten letters.
#include <stdio.h>
#include <string.h>

int main(void) {
    char text[101];
    const char *goal = "LIGHTHOUSE";
    scanf("%s", text);
    int n = strlen(text), start = 0, end = 0;
    while (start < 10 && text[start] == goal[start])
        start++;
    while (end < 10 && end < n && text[n - 1 - end] == goal[9 - end])
        end++;
    puts(n >= 10 && start + end == 10 ? "YES" : "NO");
}
