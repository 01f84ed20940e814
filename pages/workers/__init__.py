"""The result cache, the job scheduler and the worker processes."""
