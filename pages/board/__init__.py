"""The figure specification, and in `web/` the JavaScript that draws it."""
