"""The digest that identifies a model and its test set in stored progress.

The hashed text is a stored format. If it changes, a student's test set is sealed again, and the next evaluation is
counted as a second one. So the keys and their order are listed here, and any other key raises.
"""

import hashlib
from collections.abc import Mapping

PREPARE_KEYS = (
    *("label", "features", "task", "spellings", "categories", "gaps"),
    *("split", "by", "seed", "at", "dates", "dependence"),
)
MODEL_KEYS = (
    *("metric", "scaling", "weights", "distance_ties", "vote_ties", "p"),
    *("gaps", "random_state", "threshold", "positive"),
)


def compute_signature(
    read_options: Mapping[str, object],
    prepare_arguments: Mapping[str, object],
    model_arguments: Mapping[str, object],
    k: int,
) -> str:
    """Return ten hexadecimal digits that reveal none of the arguments. `read_options` is hashed in its own order."""
    ordered_prepare_arguments = _order_keys(prepare_arguments, PREPARE_KEYS)
    if prepare_arguments.get("dependence") == "none":  # this selects the test rows of release 0.2.0, which never asked
        del ordered_prepare_arguments["dependence"]
    text = repr((dict(read_options), ordered_prepare_arguments, _order_keys(model_arguments, MODEL_KEYS), k))
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _order_keys(arguments: Mapping[str, object], keys: tuple[str, ...]) -> dict[str, object]:
    return {key: arguments[key] for key in sorted(arguments, key=keys.index)}
