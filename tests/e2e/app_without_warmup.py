"""The app without its cache warm-up, so that a test server computes only the figures that its tests request."""

import resource
from unittest.mock import patch

import streamlit as st

from app import main
from pages.server import lifespan
from pages.server.middleware import MIDDLEWARE
from pages.server.routes import build_routes
from pages.ui.error_page import show_error_page

MACOS_OPEN_FILE_LIMIT = 256  # test_load.py fails unless the app raises this soft limit

_, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (MACOS_OPEN_FILE_LIMIT, hard_limit))
patch.object(lifespan, "start_cache_warmup").start()
app = st.App(
    main, lifespan=lifespan.lifespan, routes=build_routes(), middleware=MIDDLEWARE, on_script_error=show_error_page
)
