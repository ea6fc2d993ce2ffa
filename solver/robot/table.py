"""The competition's table. Lengths are in mm from the centre of the top-left cell, y down."""

from dataclasses import dataclass

CELL_MM = 200
LINE_MM = 20
PITCH_MM = CELL_MM + LINE_MM
SAFETY_ZONE_MM = 200
TOWER_MM = 64
EDGE_MM = CELL_MM // 2 + LINE_MM + SAFETY_ZONE_MM
"""From the centre of an outer cell to the edge of the mat."""


@dataclass(frozen=True)
class Table:
    """A grid of cells between black lines, inside a safety zone."""

    rows: int = 5
    cols: int = 5

    @property
    def cells(self) -> range:
        return range(self.rows * self.cols)

    def centre(self, cell: int) -> tuple[int, int]:
        row, col = divmod(cell, self.cols)
        return col * PITCH_MM, row * PITCH_MM

    def around(self, margin: float) -> tuple[float, float, float, float]:
        """Left, top, right and bottom of the area `margin` beyond the outer cells' centres."""
        right, bottom = self.centre(self.cells[-1])
        return -margin, -margin, right + margin, bottom + margin

    @property
    def mat(self) -> tuple[float, float, float, float]:
        return self.around(EDGE_MM)

    def name(self, cell: int) -> str:
        return "row {}, column {}".format(*divmod(cell, self.cols))
