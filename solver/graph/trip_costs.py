"""Prices every next trip from a state, and remembers it for that state and its mirror images."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from solver.graph.model import IntArray, RobotModel, State, occupancy

_STATES_KEPT = 100_000  # about 150 MB, half for loaded trips and half for empty ones


class TripCostCache:
    """Serves a search that goes trip by trip. Its tables have a column for each grasp pose."""

    def __init__(self, robot: RobotModel) -> None:
        self.robot = robot
        self.poses = np.array([pose for poses in robot.grasp_poses for pose in poses], np.int64)
        """Shape (columns,): each column's pose."""
        self.cells = np.repeat(np.arange(len(robot.grasp_poses)), list(map(len, robot.grasp_poses)))
        """Shape (columns,): the cell that the pose grasps."""
        self.column_of = {pose: column for column, pose in enumerate(self.poses.tolist())}
        images = [
            [self.column_of[symmetry.poses[pose]] for pose in self.column_of]
            for symmetry in robot.symmetries
        ]
        self._column_images = np.array(images, np.int64)
        """Shape (symmetries, columns): the column that each symmetry maps each column to."""
        self._lowest_image = lru_cache(_STATES_KEPT)(self._find_lowest_image)
        self._rows: dict[bool, dict[State, IntArray]] = {False: {}, True: {}}

    def costs_from(self, states: Sequence[State], *, loaded: bool) -> IntArray:
        """Price the trips to every tower or, if loaded, to every free cell: (states, columns)."""
        images, symmetries = [], []
        for state in states:
            occupied, symmetry = self._lowest_image(state.occupied)
            images.append(State(occupied, self.robot.symmetries[symmetry].poses[state.pose]))
            symmetries.append(symmetry)

        rows = self._rows[loaded]
        if len(rows) > _STATES_KEPT // 2:
            rows.clear()
        if new := sorted(set(images).difference(rows), key=lambda state: state.pose):
            rows.update(zip(new, self._price(new, loaded=loaded), strict=True))

        costs = np.array([rows[image] for image in images], np.int64)
        costs = costs.reshape(len(states), len(self.poses))  # even if there are no states
        return np.take_along_axis(costs, self._column_images[symmetries], axis=1)

    def _price(self, states: Sequence[State], *, loaded: bool) -> IntArray:
        occupied = occupancy([state.occupied for state in states], len(self.robot.grasp_poses))
        sources = np.array([state.pose for state in states])
        wanted = ~occupied[:, self.cells] if loaded else occupied[:, self.cells]
        return self.robot.trip_costs(occupied, sources, self.poses, wanted, loaded=loaded)

    def _find_lowest_image(self, occupied: int) -> tuple[int, int]:
        """Return an arrangement's lowest image, and the index of a symmetry that gives it."""
        images = [symmetry.map_cells(occupied) for symmetry in self.robot.symmetries]
        return min(images), images.index(min(images))
