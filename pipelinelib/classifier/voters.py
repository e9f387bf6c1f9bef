"""The voters of `credence`. Each learns to score every class from some blocks of features."""

from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.lesson import Lesson, scale_rows
from pipelinelib.classifier.scorers import MOST_DENSE_WEIGHTS, LogFactor, Scorer
from pipelinelib.classifier.solver import Objective
from pipelinelib.classifier.term_scales import Contrast, purity
from pipelinelib.classifier.vector_voters import Discriminant, KernelRidge, SoftNeighbours
from pipelinelib.classifier.weighting import with_data
from pipelinelib.errors import InputError, suggestion
from pipelinelib.stats.measures import ratio

CONTRAST_POWER = 0.7
PURITY_POWER = 0.75
BAYES_SMOOTHING = 0.1


class Voter(Protocol):
    kind: ClassVar[str]
    blocks: ClassVar[tuple[str, ...]]  # it needs the first, and reads the others if they are there
    usual_weight: ClassVar[float]  # where the blend starts, and stays with little to learn from

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        """Scorers whose scores add up to this voter's."""


def fit_scaled(
    lesson: Lesson,
    blocks: Sequence[str],
    rows: sparse.csr_array,
    scale: NDArray,
    objective: Objective,
) -> Sequence[Scorer]:
    """SVMs on `rows` times one `scale` for all classes, at a mean squared length of 1."""
    data = rows.data * scale.astype(np.float32).take(rows.indices)
    shrink = np.float32(np.sqrt(ratio(rows.shape[0], np.square(data).sum())))
    scaled = with_data(rows, data * shrink)
    weights, intercept = lesson.margins(scaled, objective)
    scale_rows(weights, (scale * shrink).astype(np.float32))
    return lesson.scorers(blocks, weights, intercept)


class PlainSVM:
    """No credibility, and every document counts alike. It leads where there are many classes."""

    kind: ClassVar[str] = "plain_svm"
    blocks: ClassVar[tuple[str, ...]] = ("terms", "pairs", "letters")
    usual_weight: ClassVar[float] = 1.5

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        # On long documents, pairs would double its work for no gain.
        blocks = self.blocks if lesson.present(["letters"]) else ("terms",)
        rows, idf = lesson.joined(blocks)
        scale = np.sqrt(ratio(1, idf))
        return fit_scaled(lesson, blocks, rows, scale, Objective(2, balanced=False))


class CredibilitySVM:
    """A term is credible for a class as far as its rate there differs from its rate elsewhere."""

    kind: ClassVar[str] = "credibility_svm"
    blocks: ClassVar[tuple[str, ...]] = ("terms", "pairs")
    usual_weight: ClassVar[float] = 1.2

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        rows, idf = lesson.joined(self.blocks)
        contrast = Contrast(lesson.class_holders(rows), lesson.holders(rows))
        inverse_idf = ratio(1, idf).astype(np.float32)[:, None]

        def class_scale(classes: NDArray, squared: NDArray) -> None:
            contrast.fill(classes, 2 * CONTRAST_POWER, squared)
            squared *= inverse_idf

        objective = Objective(0.5, most_passes=5)  # its scale makes the problem an easy one
        return lesson.scorers(self.blocks, *lesson.margins(rows, objective, class_scale))


class EntropySVM:
    """A term is credible when few classes use it, whatever their sizes."""

    kind: ClassVar[str] = "entropy_svm"
    blocks: ClassVar[tuple[str, ...]] = ("terms", "letters")
    usual_weight: ClassVar[float] = 1.2

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        rows, idf = lesson.joined(self.blocks)
        scale = purity(lesson.class_holders(rows)) ** PURITY_POWER * np.sqrt(ratio(1, idf))
        return fit_scaled(lesson, self.blocks, rows, scale, Objective(0.5))


class LinkSVM:
    kind: ClassVar[str] = "link_svm"
    blocks: ClassVar[tuple[str, ...]] = ("neighbours_and_authors",)
    usual_weight: ClassVar[float] = 0.3

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        rows, _ = lesson.joined(self.blocks)
        return lesson.scorers(self.blocks, *lesson.margins(rows, Objective(0.5)))


def by_token(of_classes: sparse.csr_array) -> Any:
    """Weights of shape (tokens, classes). Dense ones score much faster."""
    is_small = np.prod(of_classes.shape) <= MOST_DENSE_WEIGHTS
    return of_classes.T.toarray("C") if is_small else of_classes.T.tocsr()


class Bayes:
    """Naive Bayes on tf-idf, smoothed towards the whole collection for small classes' sake."""

    kind: ClassVar[str] = "bayes"
    blocks: ClassVar[tuple[str, ...]] = ("terms", "pairs")
    usual_weight: ClassVar[float] = 0.3

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        rows, idf = lesson.joined(self.blocks)
        sums = lesson.class_sums(rows)
        overall = sums.sum(axis=0)
        smoothing = BAYES_SMOOTHING * max(int(np.count_nonzero(idf)), 1)
        lift = sums.data * overall.sum() / overall[sums.indices]
        length = len(lesson.present(self.blocks)) ** 0.5
        evidence = with_data(sums, np.log1p(lift / smoothing) / length)
        base = -np.log1p(sums.sum(axis=1) / smoothing) / length
        return lesson.scorers(self.blocks, by_token(evidence), base=base)


class Time(Bayes):
    kind = "time"
    blocks = ("year",)
    usual_weight = 0.1


def overlap_factor(lesson: Lesson, block: str) -> LogFactor:
    """The cosine with every training document of a class, summed by token, never pair by pair."""
    sums = lesson.class_sums(lesson.joined([block]).rows)
    return LogFactor(*lesson.scorers([block], by_token(sums)))


class Overlap:
    kind: ClassVar[str]
    blocks: ClassVar[tuple[str, ...]]
    usual_weight: ClassVar[float]

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        return [overlap_factor(lesson, *self.blocks)]


class Amsler(Overlap):
    kind = "amsler"
    blocks = ("neighbours",)
    usual_weight = 0.3


class Coupling(Overlap):
    kind = "coupling"
    blocks = ("references",)
    usual_weight = 0.1


class Cocitation(Overlap):
    kind = "cocitation"
    blocks = ("cited_by",)
    usual_weight = 0.1


OF_TEXT = (PlainSVM, CredibilitySVM, EntropySVM, Bayes)
OF_VECTORS = (KernelRidge, SoftNeighbours, Discriminant)
OF_LINKS = (Amsler, Coupling, Cocitation, LinkSVM, Time)
VOTERS: dict[str, Any] = {voter.kind: voter for voter in (*OF_TEXT, *OF_VECTORS, *OF_LINKS)}
Choice = Sequence[str | Voter] | None  # of voters, by name or as objects; None is all of them


def chosen_voters(choice: Choice, blocks: Collection[str]) -> list[Voter]:
    """The chosen voters for which there is a block."""
    voters = []
    for voter in VOTERS if choice is None else [choice] if isinstance(choice, str) else choice:
        if isinstance(voter, str) and voter not in VOTERS:
            known = suggestion(voter, VOTERS) or f" The voters are {', '.join(VOTERS)}."
            raise InputError(f"There is no voter {voter!r}.{known}")
        voters.append(VOTERS[voter]() if isinstance(voter, str) else voter)
    usable = [voter for voter in voters if voter.blocks[0] in blocks]
    if not any({"terms", "vectors"} & {*voter.blocks} for voter in usable):
        raise InputError("voters must include one that reads the text, such as 'entropy_svm'.")
    return usable
