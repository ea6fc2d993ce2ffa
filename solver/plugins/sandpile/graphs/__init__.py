"""Sandpiles on any graph with a sink: reading them, their engine, and their pictures."""
