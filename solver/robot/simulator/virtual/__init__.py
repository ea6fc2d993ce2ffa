"""A robot on an imperfect table, with a stand-in for each hub's firmware, to run programs on.

From the bottom up: `chassis` and `mat` are the physics, `mechanics` adds a clock and a log,
`motors` and `sensors` are the devices, `robot` plugs them into a hub, and the firmware modules
offer that hub to a program, which `running` runs.

The tests run this package in MicroPython 1.13 too. So it imports nothing from outside itself
but `math`, quotes the types that it cannot import, and has no f-strings or dataclasses.

A place is x + iy in mm, and an angle is in radians clockwise unless it is a motor's or a gyro's.
Nothing is stepped: a command starts a trajectory, and a reading works out where that has got to.
"""
