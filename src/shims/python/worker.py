"""Runs one Python program on many inputs: `python3 worker.py PROGRAM [arguments]`.

The `fork` rung forks for each input. The `resident` rung runs every input in this process, and
takes only programs whose traces it can undo. Both work on CPython 3.8 and later, and on PyPy.
"""

import os
import sys

# Before anything else is imported or defined, this is what a fresh process starts with.
MAIN_GLOBALS = {name: value for name, value in globals().items() if name.startswith("__")}
STARTUP_MODULES = frozenset(sys.modules)
SEARCH_PATH = list(sys.path)


def main() -> None:
    sys.path.insert(0, os.path.dirname(__file__))
    from launch import Launch
    from ordering import can_see_hashes
    from protocol import StepDown, serve, step_down

    if os.environ["CROSSCHECK_WORKER"] == "resident":
        from resident import Resident as Rung
    else:
        from forking import Forking as Rung  # type: ignore[assignment]

    # The program can neither import the shim's modules nor profit from what they imported.
    for name in sys.modules.keys() - STARTUP_MODULES:
        del sys.modules[name]
    sys.path[:] = SEARCH_PATH
    try:
        launch = Launch(MAIN_GLOBALS)
        is_random = can_see_hashes(launch.program)
        serve(Rung(launch), is_random)
    except StepDown as reason:
        step_down(str(reason))


main()
