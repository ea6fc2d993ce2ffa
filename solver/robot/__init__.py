"""A two-wheeled robot that moves towers between the cells of a table.

It knows towers, not Life: a round is any series of arrangements, each a bit set in which bit
`row * cols + col` is a tower. Import the modules directly, so that the replayer loads no planner.
"""
