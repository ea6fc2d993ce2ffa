"""What every puzzle shares: errors, limits, reading, writing and the plugin protocol."""
