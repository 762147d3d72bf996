#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char **argv) {
    const int n = 100000;
    std::mt19937 random(std::atoi(argv[1]));
    std::printf("%d\n", n);
    for (int i = 1; i <= n; i++) std::printf("%d%c", int(random() % 1000000000) + 1, i < n ? ' ' : '\n');
}
