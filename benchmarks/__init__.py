"""Timings and long checks. docs/performance.md says how to run them."""
