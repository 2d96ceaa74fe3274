"""The contract of all classifiers: learning from series and labels gives a `Model`, which predicts."""

from typing import ClassVar

from tsviz.classifiers.models import Model, Training
from tsviz.classifiers.sklearn_contract import SklearnContract
from tsviz.data import Dataset
from tsviz.measures import Scale
from tsviz.measures.base import TAKEN_NAMES
from tsviz.progress import Progress

REGISTRY: list[type[Classifier]] = []


class Classifier(SklearnContract):
    """How to learn from labelled series. It is also a scikit-learn estimator.

    A subclass gives `learn`, which returns a `Model`. Declaring one registers it.

    Attributes
    ----------
    name : str
        What tables and figures call it.
    spec : str
        The text that names it on the command line and in recipes.
    model_ : Model
        What `fit` has learned.

    Examples
    --------
    >>> isinstance(tsviz.Vote(), tsviz.Classifier)
    True
    """

    words: ClassVar[tuple[str, ...]] = ()  # that name it on the command line
    revision: ClassVar[int] = 1  # raised when it gives other results, so that stored ones are not mixed with them

    def __init_subclass__(cls) -> None:
        REGISTRY.append(cls)
        TAKEN_NAMES.update(cls.words)

    @classmethod
    def from_text(cls, text: str) -> Classifier | None:
        """The classifier that `text` names, if it is of this kind."""
        return cls() if text.lower() in cls.words else None

    @classmethod
    def offered(cls) -> tuple[str, ...]:
        """The texts that the app and the command line's help list."""
        return cls.words

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def spec(self) -> str:
        """The text that names it, in recipes and stored results."""
        return self.words[0] if self.words else self.name

    def literal_spec(self, scale: Scale) -> str:
        """What it amounts to on data of this scale. Classifiers that agree in this give the same results there."""
        return self.spec

    @property
    def edition(self) -> str:
        """Tells apart methods that share a `spec`: its revisions, or versions of a user's code."""
        return "" if self.revision == 1 else f"revision {self.revision}"

    def code_digest(self, data: Dataset) -> str | None:
        """All that code outside tsviz adds to its results on `data`. None if unknown: nothing stored is reused."""
        return "" if type(self).__module__.startswith("tsviz.") else None

    def with_neighbours(self, k: int) -> Classifier | None:
        """The same, deciding by k neighbours unless it has a k of its own; None if it has no such setting."""
        return None

    def learn(self, training: Training, progress: Progress) -> Model:
        raise NotImplementedError

    def core_seconds(self, data: Dataset) -> float:
        """Roughly what fitting on the training split and predicting the test split take on one core."""
        return 1.0
