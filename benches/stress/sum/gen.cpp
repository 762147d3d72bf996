#include <cstdio>
#include <cstdlib>
#include <random>

int main(int argc, char **argv) {
    std::mt19937 random(argc > 1 ? atoi(argv[1]) : std::random_device()());
    int n = random() % 10 + 1;
    printf("%d\n", n);
    while (n--) printf("%ld%c", long(random() % 2000000001) - 1000000000, n ? ' ' : '\n');
}
