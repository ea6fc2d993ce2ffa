"""Plans how a robot finds out, with its distance sensor, which of some arrangements it faces."""
