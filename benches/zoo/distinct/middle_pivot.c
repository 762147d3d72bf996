// Quicksort with the middle element as its pivot.
#include <stdio.h>

int a[200000];

void sort(int low, int high) {
    if (low >= high)
        return;
    int i = low, j = high, pivot = a[(low + high) / 2];
    while (i <= j) {
        while (a[i] < pivot)
            i++;
        while (a[j] > pivot)
            j--;
        if (i <= j) {
            int kept = a[i];
            a[i++] = a[j], a[j--] = kept;
        }
    }
    sort(low, j);
    sort(i, high);
}

int main(void) {
    int n, count = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d", &a[i]);
    sort(0, n - 1);
    for (int i = 0; i < n; i++)
        count += i == 0 || a[i] != a[i - 1];
    printf("%d\n", count);
}
