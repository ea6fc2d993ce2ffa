import textwrap

from solver.robot.export.bundler import bundle
from solver.robot.export.specialising import Switches, specialise

SPIKE = Switches._make(["spike"] + [False] * (len(Switches._fields) - 1))


def test_switches_are_resolved_and_comments_survive():
    source = '''\
        def turn(
            degrees: float, wait: bool = True
        ) -> None:
            """Pivot.

            Right is positive.
            """
            limit: int = 5 if HUB == "ev3" else 4  # mm
            if HAS_GYRO:
                # By the gyro.
                steer()
            elif HUB == "spike":  # noqa: RET505
                # By the wheels.
                if wait and not TRACKS:
                    count()  # type: ignore
            else:
                guess()
            if SCANS:
                look()
            else:
                if not TRACKS:
                    rest()
        '''
    expected = """\
        def turn(degrees, wait=True):
            # Pivot.
            #
            # Right is positive.
            limit = 4  # mm
            # By the wheels.
            if wait and not TRACKS:
                count()
            rest()
        """
    assert specialise(textwrap.dedent(source), SPIKE) == textwrap.dedent(expected)


def test_a_program_has_its_own_values_and_nothing_that_it_does_not_use():
    program = bundle("one_round", SPIKE, {"SPEED": 123, "BLACK": 7})
    assert "\nSPEED = 123  # mm/s\n" in program
    for unused in ("BLACK", "def square", "def show_board", "distance_sensor", "pybricks"):
        assert unused not in program
