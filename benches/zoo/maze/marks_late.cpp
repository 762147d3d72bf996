// Marks a cell when it leaves the queue, so it enters once for each shortest path.
#include "maze.h"
#include <queue>

static int steps[1000000];

int main() {
    read_maze();
    std::queue<int> queue;
    for (queue.push(start); !queue.empty(); queue.pop()) {
        int at = queue.front();
        seen[at] = 1;
        for (int side = 0; side < 4; side++) {
            int next = neighbour(at, side);
            if (next < 0 || seen[next])
                continue;
            steps[next] = steps[at] + 1;
            queue.push(next);
        }
    }
    printf("%d\n", seen[end] ? steps[end] : -1);
}
