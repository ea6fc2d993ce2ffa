"""Plans how a robot finds out, with its distance sensor, which of some boards it faces.

Those boards are the *candidates*. The robot drives a *lap* round the grid, with the distance
sensor (its *scanner*) pointing inwards. As it passes each row or column it takes a *look*, which
finds the nearest tower there, up to two cells deep. Once only one candidate fits, it leaves the lap
at a *stop*, and begins the round. The lap up to that stop is the board's *scan*.

Read the modules in this order:

- `scan`: those terms as values.
- `laps`: the geometry of the laps that could be driven.
- `planner`: the choice of one lap for all the candidates, and of a stop for each.
- `documents`: a scan in a plan file.
"""
