// Multiples of the number of buckets all fall into one.
#include <cstdio>
#include <unordered_set>

int main() {
    int n, x;
    std::unordered_set<int> seen;
    scanf("%d", &n);
    while (scanf("%d", &x) == 1)
        seen.insert(x);
    printf("%zu\n", seen.size());
}
