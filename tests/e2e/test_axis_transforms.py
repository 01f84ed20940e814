"""The browser applies an axis's transform to the query before it finds the voters."""

from knn_core import KNNClassifier
from pages.course.lessons.distance_and_scale import units
from pages.course.lessons.rank_distance import experiments


def get_displayed_voters(page):
    return [canvas.get_attribute("data-voters") for canvas in page.locator(".plane canvas[role=img]").all()]


def format_voters(model, query):
    return ",".join(map(str, model.voters(query).rows))


def test_rescaled_axis(open_page):
    data = units.load_mass_and_bill()
    model = KNNClassifier(7).fit(data.X / (100, 1), data.y)
    page = open_page("distance-and-scale?step=units&unit=100&q=4000_44")
    assert get_displayed_voters(page) == [format_voters(model, (40, 44))]


def test_warped_axis(open_page):
    data = experiments.generate_scatter()
    models = [KNNClassifier(3, metric=metric).fit(data.X ** (3, 1), data.y) for metric in ("euclidean", "rank")]
    page = open_page("rank-distance?step=maps&map=cube&q=4_5")
    assert get_displayed_voters(page) == [format_voters(model, (64, 5)) for model in models]
