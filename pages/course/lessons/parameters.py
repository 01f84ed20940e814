"""URL parameters and constants that several lessons share."""

from pages.state.parameters import Choice, PointSetting, Seed

SEED = Seed()
WEIGHTS = Choice("weights", "uniform", "Weights", {"uniform": "One vote each", "distance": "Weight by 1/distance"})
IRIS_QUERY = PointSetting("q", (5.4, 1.15), ((0.5, 7.5), (0, 2.7)), (0.05, 0.05))
PENGUIN_K = 7
PENGUIN_QUERY = PointSetting("q", (4560.0, 53.5), ((2500, 6500), (30, 62)), (10, 0.1))
