"""The practice topics, in course order, and the kinds of question in each."""

from collections.abc import Collection
from functools import lru_cache

from pages.course.practice import (
    class_imbalance,
    distances,
    evaluation,
    linear_models,
    representations,
    search_cost,
    theory,
    voting,
)
from pages.course.practice.model import PracticeQuestion
from pages.workers.cache import RESULT_CACHE_SIZE

TOPICS = {
    "Neighbours by hand": (distances.generate_nearest_distance_question, distances.generate_voter_selection_question),
    "Voting": (voting.generate_weighted_vote_question, voting.generate_tied_vote_question),
    "Changing units": (distances.generate_rescaled_distance_question, distances.generate_rescaled_selection_question),
    "Feature scaling": (distances.generate_standardization_question, distances.generate_min_max_question),
    "Rank distance": (distances.generate_rank_distance_question, distances.generate_rank_selection_question),
    "Tuning": (evaluation.generate_k_selection_question, evaluation.generate_pooled_error_question),
    "What an accuracy table says": (evaluation.generate_baseline_question, evaluation.generate_disagreement_question),
    "A tempting wrong turn": (theory.generate_leave_one_out_question, theory.generate_flawed_study_question),
    "The factor of two": (theory.generate_cover_hart_question, theory.generate_two_regions_question),
    "Regression": (voting.generate_neighbor_mean_question, voting.generate_weighted_mean_question),
    "Against a straight line": (
        linear_models.generate_extrapolation_question,
        linear_models.generate_effective_parameters_question,
    ),
    "Rare classes": (class_imbalance.generate_precision_question, class_imbalance.generate_cost_threshold_question),
    "Pictures and words": (representations.generate_word_cosine_question, representations.generate_one_hot_question),
    "The cost of search": (search_cost.generate_distance_count_question, search_cost.generate_box_distance_question),
}
QUESTION_KINDS = {kind.name: kind for kinds in TOPICS.values() for kind in kinds}
TOPIC_BY_KIND = {kind.name: topic for topic, kinds in TOPICS.items() for kind in kinds}


@lru_cache(RESULT_CACHE_SIZE)  # runs in this process, because most questions take less time than a call to a worker
def get_question(kind_name: str, seed: int) -> PracticeQuestion:
    return QUESTION_KINDS[kind_name].generate_question(seed)


def get_mastered_topics(solved_kinds: Collection[str]) -> list[str]:
    """Return the topics whose kinds are all in `solved_kinds`."""
    return [topic for topic, kinds in TOPICS.items() if all(kind.name in solved_kinds for kind in kinds)]
