"""Control the worker processes of a server that this process started."""

from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil


def find_workers(server_url):
    port_flag = f"--server.port={urlsplit(server_url).port}"
    (server,) = [process for process in psutil.Process().children() if port_flag in process.cmdline()]
    workers = server.children()
    assert workers, f"The server at {server_url} has no workers."
    return workers


@contextmanager
def suspend_workers(server_url):
    """Suspend the server's workers until exit, so that a job stays unfinished however fast the machine is."""
    workers = find_workers(server_url)
    for worker in workers:
        worker.suspend()
    try:
        yield
    finally:
        for worker in workers:
            worker.resume()
