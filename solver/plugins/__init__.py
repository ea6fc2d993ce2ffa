"""The built-in puzzles. Each registers through an entry point, as any other plugin does."""
