"""The one function through which the adapter changes Streamlit and Starlette."""


def patch_attribute(target: object, name: str, replacement: object) -> None:
    """Replace an existing attribute of `target`.

    A plain assignment would succeed, and have no effect, after an upgrade had renamed the attribute.

    Raises
    ------
    AttributeError
        If `target` has no attribute `name`.
    """
    if not hasattr(target, name):
        raise AttributeError(f"Cannot patch {name!r}: {target!r} has no such attribute. Check Streamlit's version.")
    setattr(target, name, replacement)
