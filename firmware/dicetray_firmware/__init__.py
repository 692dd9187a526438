"""The host of the core. None of its Python names is public: programs use its commands and routes."""

INTERRUPTED = 130
"""The exit status after Ctrl-C, as shells give it."""
