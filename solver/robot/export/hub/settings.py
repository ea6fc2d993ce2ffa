"""Settings"""

WHEEL_DIAMETER = 56.0  # mm
AXLE_TRACK = 112.0  # mm
SPEED = 195  # mm/s
ACCELERATION = 733  # mm/s/s
TURN_RATE = 166  # deg/s
TURN_ACCELERATION = 750  # deg/s/s
SETTLE_TIME = 25  # ms after each move
GYRO_FULL_TURN = 360  # what the gyro counts in one true turn

GRIPPER_OPEN = 90  # motor degrees from shut
GRIPPER_ON_TOWER = 30  # where a tower stops the jaws
GRIPPER_SPEED = 300  # deg/s
GRIPPER_POWER = 40  # percent
GRAB_TIME = 700  # ms
REACH = 110  # mm from the axle to a held tower

BLACK = 10  # reflection on a line
WHITE = 90  # reflection on a cell
LATENCY = 0.02  # s: how late a reading is
SENSORS_AHEAD = 55  # mm from the axle
SENSORS_APART = 110  # mm: a colour sensor is half of this from the centre line
SQUARING_TIME = 800  # ms

SCANNER_SIDE = -1  # the distance sensor looks right (1) or left (-1)
SCANNER_AHEAD = 0  # mm from the axle
SCANNER_OUT = 80  # mm from the centre line to its face

ROWS = 5
COLS = 5
PITCH = 220  # mm from one line to the next
LINE_WIDTH = 20  # mm
TOWER_WIDTH = 64  # mm
START_POSE = (-220, 0, 0)  # mm right of and below the top-left cell's centre; degrees clockwise

BEEP_TIME = 1000  # ms
TICK = 10  # ms between readings
