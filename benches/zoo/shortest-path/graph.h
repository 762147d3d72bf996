#include <stdio.h>

// Edges are numbered from 1, and those that leave one vertex form a list.
static int n, first[100001], next[200001], target[200001], weight[200001];
static long long distance[100001];

typedef struct {
    long long distance;
    int vertex;
} Entry;
static Entry heap[200002];
static int heap_size;

static void read_graph(void) {
    int m, from;
    scanf("%d %d", &n, &m);
    for (int edge = 1; edge <= m; edge++) {
        scanf("%d %d %d", &from, &target[edge], &weight[edge]);
        next[edge] = first[from];
        first[from] = edge;
    }
}

static void push(Entry entry) {
    int at = ++heap_size;
    for (; at > 1 && heap[at / 2].distance > entry.distance; at /= 2)
        heap[at] = heap[at / 2];
    heap[at] = entry;
}

static Entry pop(void) {
    Entry top = heap[1], last = heap[heap_size--];
    int at = 1;
    for (int child = 2; child <= heap_size; at = child, child *= 2) {
        child += child < heap_size && heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

static inline long long dijkstra(long long infinity) {
    for (int v = 2; v <= n; v++)
        distance[v] = infinity;
    push((Entry){0, 1});
    while (heap_size) {
        Entry top = pop();
        if (top.distance > distance[top.vertex])
            continue;
        for (int edge = first[top.vertex]; edge; edge = next[edge]) {
            Entry reached = {top.distance + weight[edge], target[edge]};
            if (reached.distance < distance[reached.vertex]) {
                distance[reached.vertex] = reached.distance;
                push(reached);
            }
        }
    }
    return distance[n] == infinity ? -1 : distance[n];
}
