"""Entry point of a worker process: `python -m pages.workers.worker_main NICENESS [MODULE_TO_PRELOAD ...]`."""

import gc
import os
import sys
import warnings
from importlib import import_module

from pages.workers.worker_loop import serve_requests

# Reading a table allocates many objects and little garbage, and each job ends with a collection anyway.
YOUNG_GENERATION_THRESHOLD = 20_000


def main() -> None:
    niceness, *module_names = sys.argv[1:]
    gc.disable()  # imports create almost no garbage, so collections would only slow them
    for module_name in module_names:
        import_module(module_name)
    gc.freeze()
    gc.set_threshold(YOUNG_GENERATION_THRESHOLD)
    gc.enable()
    if hasattr(os, "nice"):
        os.nice(int(niceness))
    warnings.simplefilter("ignore")  # a warning could quote an uploaded table
    output_pipe = sys.stdout.buffer
    sys.stdout = sys.stderr  # a stray print must not corrupt the pipe
    serve_requests(sys.stdin.buffer, output_pipe)


if __name__ == "__main__":
    main()
