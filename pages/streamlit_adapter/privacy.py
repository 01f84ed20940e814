"""Patches for two privacy guarantees: no request leaves the machine, and no upload is written to disk."""

from starlette.formparsers import MultiPartParser
from streamlit import net_util

from pages.streamlit_adapter.patching import patch_attribute


def apply_privacy_patches(max_upload_bytes: int) -> None:
    """Disable the lookup of the public IP address, and keep uploads of up to `max_upload_bytes` in memory."""
    # Streamlit would query an external service whenever a request has an unknown origin.
    patch_attribute(net_util, "get_external_ip", lambda: None)
    # Starlette would spool an upload of over 1 MB to a temporary file. The factor of 2 is a safety margin.
    patch_attribute(MultiPartParser, "spool_max_size", 2 * max_upload_bytes)
