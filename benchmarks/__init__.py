"""Benchmarks. Where there is a baseline, it is measured in the same run."""
