"""Measurements of accuracy, speed and memory. Each module runs as `python -m benchmarks.NAME`."""
