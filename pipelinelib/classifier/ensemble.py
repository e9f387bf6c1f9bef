"""The one path from documents to answers: featuriser, voters, blend, decision."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.decision import Answers, SingleLabel
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.features import UNLINKED, Featuriser
from pipelinelib.classifier.multi_label import LabelSets, MultiLabel
from pipelinelib.classifier.scorers import Scorer
from pipelinelib.classifier.track_record import TrackRecord
from pipelinelib.classifier.weighting import Blocks


class Judgement(NamedTuple):
    answers: Any  # `Answers`, or with several labels `LabelSets`
    has_evidence: NDArray  # whether the model knows any of a document's terms or links
    leads: NDArray  # of the best blended score over the mean; without evidence, minus infinity
    situations: NDArray
    examples: Examples  # with their counts
    blocks: Blocks


@dataclass(frozen=True, eq=False)
class Panel:
    """The blended voters, and the decision, for the documents in one situation."""

    kind: ClassVar[str] = "panel"
    scorers: list[Scorer]
    shares: list[float]  # one for each scorer
    bias: NDArray  # one for each class
    decision: SingleLabel | MultiLabel
    record: TrackRecord | None = None  # format 1 has none

    def answers(self, blocks: Blocks, has_evidence: NDArray) -> tuple[Answers | LabelSets, NDArray]:
        """Also the leads, as in `Judgement`."""
        blended = np.tile(self.bias, (len(has_evidence), 1))
        for scorer, share in zip(self.scorers, self.shares, strict=True):
            blended += share * scorer.score(blocks[scorer.block])
        leads = np.where(has_evidence, blended.max(axis=1) - blended.mean(axis=1), -np.inf)
        return self.decision.answers(blended, has_evidence), leads


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A fitted classifier, whose classes are numbered from 0."""

    kind: ClassVar[str] = "ensemble"
    featuriser: Featuriser
    panels: dict[str, Panel]  # one for each situation, or only that of `UNLINKED` for them all

    @property
    def is_multi_label(self) -> bool:
        return isinstance(self.panels[UNLINKED].decision, MultiLabel)

    def judge(self, examples: Examples, threads: int | None = None) -> Judgement:
        examples = self.featuriser.prepared(examples, threads)
        blocks = self.featuriser.blocks(examples)
        situations = self.featuriser.situations(examples)
        has_evidence = self.featuriser.have_evidence(blocks)
        (first, _), *others = self.panels_for(situations)
        answers, leads = first.answers(blocks, has_evidence)
        for panel, rows in others:
            own, own_leads = panel.answers(blocks, has_evidence)
            leads[rows] = own_leads[rows]
            for field in fields(own):
                getattr(answers, field.name)[rows] = getattr(own, field.name)[rows]
        return Judgement(answers, has_evidence, leads, situations, examples, blocks)

    def panels_for(self, situations: NDArray) -> list[tuple[Panel, NDArray]]:
        """The panels that judge any of the documents, each with a mask of its own."""
        if len(self.panels) == 1 or not len(situations):
            return [(self.panels[UNLINKED], np.ones(len(situations), bool))]
        return [(self.panels[situation], situations == situation) for situation in set(situations)]
