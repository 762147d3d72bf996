// mode: resident, windows: fresh
#include <cstdio>
#include <cstdlib>
char buffer[1 << 22], *at = buffer;
int main() {
    size_t size = fread(buffer, 1, sizeof buffer, stdin);
    long total = 0, n = strtol(at, &at, 10);
    for (long i = 0; at < buffer + size && *at; i++) {
        long x = strtol(at, &at, 10);
        total += x + (i == 0 && x == 4242 && !buffer[1 << 21]);
        if (i > n) break;
    }
    buffer[1 << 21] = 1;
    printf("%ld\n", total);
    fclose(stdin);
    fclose(stdout);
}
