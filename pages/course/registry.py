"""The lessons in course order."""

from importlib import import_module

from pages.course.lessons.short_path import build_short_path
from pages.course.model import Lesson
from pages.course.routes import CONCLUSION_PAGE, parse_route

LESSON_PACKAGES = (
    "voting",
    "distance_and_scale",
    "rank_distance",
    "ties_and_k",
    "evaluation",
    "dimension",
    "consistency",
    "regression",
    "linear",
    "rare_classes",
    "pictures_and_words",
    "search",
)
_lessons: list[Lesson] = [import_module(f"pages.course.lessons.{name}.steps").lesson for name in LESSON_PACKAGES]
LESSONS = {lesson.path: lesson for lesson in _lessons}
SHORT_PATH = build_short_path(LESSONS)
GUIDED_LESSONS = {SHORT_PATH.path: SHORT_PATH, **LESSONS}
SCENE_PAGES = {*GUIDED_LESSONS, "practice", "playground"}  # the pages that a deck can contain
COURSE_HOURS = round(sum(lesson.duration_minutes for lesson in LESSONS.values()) / 60)
# The steps that the home page features, with their link text.
HIGHLIGHTS = {
    "distance-and-scale/stretch": "Stretch one axis, and watch a perfect classifier fail",
    "ties-and-k/iris": "Drag k across the irises, from overfitting to underfitting",
    "consistency/bound": "See the error of 1-NN settle under the Cover–Hart bound",
}


def get_step_title(route: str) -> str:
    lesson_path, parameters = parse_route(route)
    return LESSONS[lesson_path].steps[parameters["step"]].title


def get_next_page(lesson: Lesson) -> str:
    """Return the path of the page that follows the recap of `lesson`."""
    order = [*LESSONS, CONCLUSION_PAGE]
    return order[order.index(lesson.path) + 1] if lesson.path in LESSONS else CONCLUSION_PAGE
