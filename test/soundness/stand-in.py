"""Runs each program that stdin lists against a stand-in for Numba, and prints the launches that it makes."""
import json
import sys
import types

INPUTS = [(0, 0), (1, 64), (3, 2), (100, -7), (2048, 1000)]
MOST_LAUNCHES = 2000
launches = []


class Kernel:
    def __getitem__(self, sizes):
        (x, y), block = sizes
        launches.append((sys._getframe(1).f_lineno, int(x), int(y), int(block)))
        if len(launches) > MOST_LAUNCHES:
            raise OverflowError()
        return lambda *args: None


def change(given):
    if isinstance(given, list):
        given[0] += 1
    elif isinstance(given, dict):
        given["x"] += 1
    else:
        given.w += 1


def may_raise(number):
    if number % 2:
        raise ValueError()


sys.modules["numba"] = types.SimpleNamespace(cuda=types.SimpleNamespace(jit=lambda function: Kernel()))
sys.modules["outside"] = types.SimpleNamespace(
    change=change, may_raise=may_raise, value=lambda number: number % 11, call=lambda function: function(13)
)

results = []
for source in json.load(sys.stdin):
    code, seen = compile(source, "main.py", "exec"), set()
    for numbers in INPUTS:
        sys.argv = ["main.py", *map(str, numbers)]
        launches.clear()
        try:
            exec(code, {"__name__": "__main__"})
        except (ValueError, OverflowError):
            pass
        seen.update(launches)
    results.append(sorted(seen))
json.dump(results, sys.stdout)
