#include <cstdio>
#include <cstdlib>
#include <random>

int main(int argc, char **argv) {
    std::mt19937 random(argc > 1 ? atoi(argv[1]) : std::random_device()());
    int rows = random() % 100 + 1, colours = random() % 8 + 2, heights[10];
    printf("%d %d\n", rows, int(random() % 9 + 2));
    for (int &height : heights) height = random() % (rows + 1);
    for (int level = rows - 1; level >= 0; level--) {
        for (int height : heights) putchar(level < height ? '1' + random() % colours : '0');
        putchar('\n');
    }
}
