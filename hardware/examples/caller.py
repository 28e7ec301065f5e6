"""Calls `run` of a rule page's example with made-up arguments, and prints what was raised as JSON."""
import inspect
import json
import re
import sys

import example
from numba import cuda

count, elements = map(int, sys.argv[1:])
source = inspect.getsource(example)
example.input = lambda: "128"


def made_up():
    if "triton" in source:
        import torch

        return torch.zeros((count, 1024), device="cuda")
    if "cupy" in source:
        import cupy

        return cupy.zeros(elements, dtype="int32")
    axes = int(re.search(r"cuda\.grid\((\d)\)", source)[1])
    return cuda.device_array((elements,) if axes == 1 else (2048, 64, 128)[:axes], "float32")


def raised_by(action):
    try:
        action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return ""


arguments = [made_up() for _ in inspect.signature(example.run).parameters]
refusal = raised_by(lambda: example.run(*arguments))
print(json.dumps({"refusal": refusal, "later": raised_by(cuda.synchronize)}), flush=True)
