// The table has room for the largest n, but is indexed from one.
#include <algorithm>
#include <array>
#include <cstdio>

static std::array<long long, 200000> ending_at;

int main() {
    int n;
    long long value, best = -1000000000;
    std::scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        std::scanf("%lld", &value);
        ending_at.at(i) = std::max(ending_at.at(i - 1), 0LL) + value;
        best = std::max(best, ending_at.at(i));
    }
    std::printf("%lld\n", best);
}
