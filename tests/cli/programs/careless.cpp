// Adds two numbers, unless the first one picks a bug. A comment names each faulty line.
#include <cassert>
#include <cstdio>
#include <vector>

int table[10];

int pick(const std::vector<int> &values, int at) {
    return values[at]; // index
}

int descend(int depth) {
    volatile int kept = depth;
    return descend(depth + 1) + kept; // recursion
}

int main() {
    int bug, x;
    std::vector<int> five(5), none;
    if (scanf("%d %d", &bug, &x) != 2) return 1;
    int answer = bug + x, *pointer = table;
    if (bug == -1) answer = pick(five, x); // caller
    if (bug == -2) answer = x + 2000000000; // overflow
    if (bug == -3) answer = descend(x);
    if (bug == -4) answer = five.at(x); // exception
    if (bug == -5) answer = none.front(); // empty
    if (bug == -6) assert(x < 0); // assert
    if (bug == -7) answer = 100 / x; // zero
    if (bug == -8) answer = pointer[x]; // global
    if (bug == -9) new int[x];
    printf("%d\n", answer);
}
