"""The app with a short cleanup interval, no temporary directory, and routes to count uploads and inject an error."""

import gc
import tempfile
from unittest.mock import patch

import streamlit as st
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from app import main
from pages.server import cleanup
from pages.server.middleware import MIDDLEWARE
from pages.server.routes import build_routes
from pages.ui.error_page import show_error_page
from pages.views.lab.loaded_table import TableFile
from pages.views.lab.upload import PendingUpload
from pages.views.playground import controls
from tests.e2e.app_without_warmup import lifespan

UPLOAD_TYPES = (PendingUpload, TableFile, UploadedFileRec)


async def count_uploads(_request):
    """Respond with the number of live objects that hold an uploaded file."""
    return JSONResponse(sum(type(instance) in UPLOAD_TYPES for instance in gc.get_objects()))


async def inject_error(_request):
    """Make the playground's next run raise KeyError("secret")."""

    def raise_once():
        patcher.stop()
        raise KeyError("secret")

    patcher = patch.object(controls, "create_scene", raise_once)
    patcher.start()
    return Response()


patch.object(cleanup, "CLEANUP_INTERVAL_SECONDS", 1).start()
tempfile.tempdir = "/no/such/directory"  # so that spooling an upload to disk fails
test_routes = [Route("/upload-count", count_uploads), Route("/inject-error", inject_error)]
app = st.App(
    main,
    lifespan=lifespan.lifespan,
    routes=[*build_routes(), *test_routes],
    middleware=MIDDLEWARE,
    on_script_error=show_error_page,
)
