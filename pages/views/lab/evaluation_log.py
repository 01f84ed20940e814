"""The log of evaluations on a table's test set. It is part of the stored progress, so it survives a reload."""

from pages.text.formatting import format_times, spell_number
from pages.ui import progress_store
from pages.views.lab.experiment import Experiment
from pages.views.lab.parameters import SPLIT_VALUE
from pages.views.lab.session import get_lab_session
from pages.views.lab.signature import compute_signature


class EvaluationLog:
    """The test evaluations for one file and label. Create at most one per run, since it mounts a component.

    An entry has the stored format `lab-FILE_DIGEST-LABEL_POSITION:SIGNATURE=SCORE`.
    """

    def __init__(self, experiment: Experiment) -> None:
        data = experiment.data
        self._experiment = experiment
        self._prefix = f"lab-{data.source.file.digest}-{data.column_names.index(data.label) + 1}:"
        self._session_entries = progress_store.get_session_evaluations()
        self._stored_entries = progress_store.read_progress().looks
        self._signature = experiment.signature
        if data.upload_split:  # release 0.2.0 hashed the split value as it was typed, not as the column has it
            arguments = data.prepare_arguments | {"at": data.scene[SPLIT_VALUE]}
            signature = compute_signature(data.source.read_options, arguments, experiment.model_arguments, experiment.k)
            if signature in self.scores:
                self._signature = signature

    @property
    def scores(self) -> dict[str, str]:
        """The formatted test scores by model signature, the earliest first."""
        scores = {}
        for entry in (*self._stored_entries, *self._session_entries):
            if entry.startswith(self._prefix):
                signature, _, score = entry.removeprefix(self._prefix).partition("=")
                scores[signature] = score
        return scores

    @property
    def is_unsealed(self) -> bool:
        """Whether the user has asked for the current model's test score."""
        return self._signature in (*self.scores, get_lab_session().unsealed_signature)

    def unseal_test_set(self) -> None:
        get_lab_session().unsealed_signature = self._signature

    def record_evaluation(self) -> None:
        if self._signature not in self.scores:
            score = self._experiment.format_error(self._experiment.test_result.error)
            self._session_entries.append(f"{self._prefix}{self._signature}={score}")
        get_lab_session().unsealed_signature = None
        progress_store.add_progress(looks=self._session_entries)

    def describe_evaluations(self) -> str:
        """Return advice on which test score to report."""
        count = len(self.scores)
        first_signature, first_score = next(iter(self.scores.items()))
        if count == 1:
            return "This is your first look at a test set for this question, so it is the figure to report."
        if first_signature == self._signature:
            return (
                f"This was the first of your {spell_number(count)} looks. It is still the figure to report, unless "
                "you came back to this model because the others tested worse."
            )
        return (
            f"You have now looked at test scores for this question {format_times(count)}, and the first was "
            f"{first_score}. Once a test score has guided a choice, later ones tend to be too good, since you keep the "
            "models that were lucky. Report the first, or say how many you tried."
        )
