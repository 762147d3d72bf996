"""Is added to a checker that only defines `check`, to call it on the texts that come on stdin."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _call_check(check: "Callable[..., object]", order: "list[int]") -> None:
    import sys

    if not __debug__:
        raise RuntimeError("assertions are turned off")
    stdin = sys.stdin.buffer
    texts = [stdin.read(int(size)).decode(errors="replace") for size in stdin.readline().split()]
    result = check(*[texts[index] for index in order])
    if result is not None and result not in (True, False):
        raise TypeError(f"check returned {result!r}, and not True, False or nothing")
    if result is not None and not result:
        raise AssertionError("check returned False")
    sys.stdout.write("\naccepted")
