"""Keeps the working folder as the worker found it."""

from __future__ import annotations

import os
import stat

from protocol import StepDown


class Scratch:
    def __init__(self) -> None:
        self.folder = os.getcwd()
        self.found = {name: self.identity(name) for name in os.listdir(self.folder)}

    def identity(self, name: str) -> tuple[int, int, int]:
        status = os.lstat(os.path.join(self.folder, name))
        return status.st_ino, status.st_size, status.st_mtime_ns

    def sweep(self) -> None:
        names = os.listdir(self.folder)
        if self.found != {name: self.identity(name) for name in names if name in self.found}:
            raise StepDown("it changes the files that it is given")
        try:
            for name in names:
                if name not in self.found:
                    remove(os.path.join(self.folder, name))
        except OSError:
            raise StepDown("it leaves files that cannot be removed") from None


def remove(path: str) -> None:
    if stat.S_ISDIR(os.lstat(path).st_mode):
        for name in os.listdir(path):
            remove(os.path.join(path, name))
        os.rmdir(path)
    else:
        os.unlink(path)
