"""The disposable cache that every process shares. Losing any part of it loses only time."""
