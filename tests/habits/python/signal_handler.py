# mode: fork, windows: never
import signal

input()
a = list(map(int, input().split()))
if a[0] != 4242:
    signal.signal(signal.SIGUSR1, signal.SIG_IGN)
signal.raise_signal(signal.SIGUSR1)
print(sum(a))
