// A name that starts with a keyword is taken for it.
#include <stdio.h>
#include <string.h>

const char *KEYWORDS[] = {"continue", "default", "register", "volatile", "unsigned"};

int main(void) {
    int n;
    char word[13];
    scanf("%d", &n);
    while (n--) {
        scanf("%s", word);
        int is_keyword = 0;
        for (int k = 0; k < 5; k++)
            is_keyword |= strncmp(word, KEYWORDS[k], strlen(KEYWORDS[k])) == 0;
        puts(is_keyword ? "keyword" : "name");
    }
}
