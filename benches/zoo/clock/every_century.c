// It takes every hundredth year for a leap year.
#include <stdio.h>

int main(void) {
    int year, month, day, hour, minute, second;
    scanf("%d %d %d %d %d %d", &year, &month, &day, &hour, &minute, &second);
    if (hour == 23 && minute == 59 && second == 59 && ++day == 29 && month == 2) {
        int is_leap = year % 4 == 0;
        if (!is_leap)
            day = 1, month = 3;
    }
    printf("%d %d %d\n", year, month, day);
}
