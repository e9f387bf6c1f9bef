"""The voters of `credence`. Each learns to score every class from some blocks of features."""

from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.lesson import Lesson, scale_rows
from pipelinelib.classifier.scorers import MOST_DENSE_WEIGHTS, LogFactor, Scorer
from pipelinelib.classifier.solver import Objective
from pipelinelib.classifier.vector_voters import Discriminant, KernelRidge, SoftNeighbours
from pipelinelib.classifier.weighting import for_entries, with_data
from pipelinelib.errors import InputError, suggestion
from pipelinelib.stats.measures import ratio

PSEUDO_DOCUMENTS = 0.3
CLASS_CREDIBILITY_POWER = 0.7
ENTROPY_POWER = 0.75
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
        inside = lesson.class_holders(rows)
        totals = lesson.holders(rows)
        sizes = inside.sum(axis=1)
        smoothing = PSEUDO_DOCUMENTS * max(int(np.count_nonzero(totals)), 1)
        size_ratio = (np.maximum(totals.sum() - sizes, 0) + smoothing) / (sizes + smoothing)
        distinct_totals, which_total = np.unique(totals, return_inverse=True)
        inverse_idf = ratio(1, idf).astype(np.float32)[:, None]

        def squared_credibility(here: Any, total: NDArray, classes: NDArray) -> NDArray:
            odds = (here + PSEUDO_DOCUMENTS) / (np.maximum(total - here, 0) + PSEUDO_DOCUMENTS)
            return np.abs(np.log(odds * size_ratio[classes])) ** (2 * CLASS_CREDIBILITY_POWER)

        def class_scale(classes: NDArray, squared: NDArray) -> None:
            # Most terms are absent from most classes, and then only their totals tell them apart.
            absent = squared_credibility(0, distinct_totals[:, None], classes).astype(np.float32)
            absent.take(which_total, axis=0, out=squared, mode="clip")
            present = inside[classes].tocoo()
            squared[present.col, present.row] = squared_credibility(
                present.data, totals[present.col], classes[present.row]
            )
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
        inside = lesson.class_holders(rows)
        classes = inside.shape[0]
        sizes = inside.sum(axis=1, dtype=np.float64)
        even = inside.data * for_entries(inside, sizes.sum() / np.maximum(sizes, 1))

        def sum_over_classes(of_present: NDArray, of_absent: float) -> NDArray:
            return with_data(inside, of_present - of_absent).sum(axis=0) + classes * of_absent

        spread = even + PSEUDO_DOCUMENTS
        total = sum_over_classes(spread, PSEUDO_DOCUMENTS)
        logs = sum_over_classes(
            spread * np.log(spread), PSEUDO_DOCUMENTS * np.log(PSEUDO_DOCUMENTS)
        )
        entropy = (np.log(total) - logs / total) / np.log(max(classes, 2))
        scale = np.maximum(1 - entropy, 0) ** ENTROPY_POWER * np.sqrt(ratio(1, idf))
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


class Overlap:
    """The cosine with every training document of a class, summed by token, never pair by pair."""

    kind: ClassVar[str]
    blocks: ClassVar[tuple[str, ...]]
    usual_weight: ClassVar[float]

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        sums = lesson.class_sums(lesson.joined(self.blocks).rows)
        return [LogFactor(*lesson.scorers(self.blocks, by_token(sums)))]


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
