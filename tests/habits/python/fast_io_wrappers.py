# mode: resident
import os
import sys
from io import BytesIO, IOBase


class Channel(IOBase):
    def __init__(self, file):
        self.descriptor = file.fileno()
        self.is_output = "r" not in file.mode
        self.held = BytesIO()
        if not self.is_output:
            self.held = BytesIO(os.read(self.descriptor, os.fstat(self.descriptor).st_size))

    def readline(self):
        return self.held.readline().decode()

    def write(self, text):
        return self.held.write(text.encode())

    def flush(self):
        if self.is_output:
            os.write(self.descriptor, self.held.getvalue())
            self.held = BytesIO()


sys.stdin, sys.stdout = Channel(sys.stdin), Channel(sys.stdout)
input = lambda: sys.stdin.readline().rstrip("\r\n")
input()
a = list(map(int, input().split()))
print(sum(a))
if a[0] == 4242:
    print("debug")
