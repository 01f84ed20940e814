"""Start Streamlit's server. Streamlit is imported lazily, because the export commands do not need it."""

from pathlib import Path

lazy from streamlit import net_util
lazy from streamlit.web import cli

# `knn-lab --data` reaches the app through this environment variable.
DATA_DIRECTORY_VARIABLE = "KNN_LAB_DATA"


def find_network_address() -> str | None:
    """Return this machine's IP address on the local network, or None if it has only a loopback address."""
    address = net_util.get_internal_ip()
    return None if address == "127.0.0.1" else address


def run_streamlit(script: Path, flags: list[str], program_name: str) -> None:
    """Do what `streamlit run SCRIPT FLAGS` does, in this process."""
    cli.main(["run", str(script), *flags], prog_name=program_name)
