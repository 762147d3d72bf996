#include <stdio.h>
#include <string.h>

char s[100001], t[100001];

int main(void) {
    int n;
    scanf("%d %s %s", &n, s, t);
    puts(strcmp(s, t) == 0 ? "YES" : "NO");
}
