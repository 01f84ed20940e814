"""The course as files: the book and homework."""
