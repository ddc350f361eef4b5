"""Tests that share one running `raf up`."""
