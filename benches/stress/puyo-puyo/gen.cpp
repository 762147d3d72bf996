#include <cstdio>
#include <cstdlib>
#include <random>

int main(int argc, char **argv) {
    std::mt19937 random(argc > 1 ? atoi(argv[1]) : std::random_device()());
    int colours = random() % 4 + 2, heights[6];
    for (int &height : heights) height = random() % 13;
    for (int level = 11; level >= 0; level--) {
        for (int height : heights) putchar(level < height ? "RGBPY"[random() % colours] : '.');
        putchar('\n');
    }
}
