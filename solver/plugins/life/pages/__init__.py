"""Pages to print and to watch. Each is one file that needs no network."""
