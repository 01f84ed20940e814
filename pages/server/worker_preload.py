"""Start the workers. app.py imports this first, so that their imports run in parallel with the server's."""

import gc
import sys

from pages.streamlit_adapter.config import is_server_process
from pages.workers.execution import start_workers

if is_server_process():
    gc.disable()  # until the lifespan starts: imports create almost no garbage, so collections would only slow them
    try:
        start_workers()
    except ValueError as error:
        sys.exit(str(error))
