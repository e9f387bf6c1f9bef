"""The one path from documents to answers: featuriser, voters, blend, decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.blend import Blend
from pipelinelib.classifier.decision import Answers, SingleLabel
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.features import Featuriser, have_evidence
from pipelinelib.classifier.voters import LinearVoter, SVMVoter, Voter, dense
from pipelinelib.classifier.weighting import Blocks, with_data


class Judgement(NamedTuple):
    answers: Answers
    has_evidence: NDArray  # whether the model knows any of a document's terms or links
    situations: NDArray
    blocks: Blocks


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A fitted classifier, whose classes are numbered from 0."""

    kind: ClassVar[str] = "ensemble"
    featuriser: Featuriser
    voters: list[Voter]
    blends: dict[str, Blend]  # for each situation that the featuriser tells apart
    decisions: dict[str, SingleLabel]

    def judge(self, examples: Examples) -> Judgement:
        blocks = self.featuriser.blocks(examples)
        situations = self.featuriser.situations(examples)
        has_evidence = have_evidence(blocks)
        votes = votes_of(self.voters, blocks)
        scores = np.empty(votes.shape[:2])
        for situation in set(situations):
            rows = situations == situation
            blended = self.blends[situation].scores(votes[rows])
            scores[rows] = self.decisions[situation].scores(blended, has_evidence[rows])
        return Judgement(Answers(scores), has_evidence, situations, blocks)

    def evidence(self, judgement: Judgement) -> sparse.csr_array:
        """Shape (documents, terms): what each term adds to the label's lead over the runner-up."""
        values = judgement.blocks["terms"]
        label, runner_up = judgement.answers.leaders.T
        shares = np.array([self.blends[situation].weights for situation in judgement.situations])
        total = np.zeros(values.nnz)
        for voter, share in zip(self.voters, shares.T, strict=True):
            if isinstance(voter, LinearVoter) and voter.block == "terms" and values.nnz:
                lead = voter.contributions(values, label) - voter.contributions(values, runner_up)
                total += np.repeat(share, np.diff(values.indptr)) * lead
        return with_data(values, total)

    def term_weights(self) -> NDArray:
        """Shape (terms, classes): each term's lead in the SVMs, which favour terms often seen."""
        of_text = [v for v in self.voters if isinstance(v, SVMVoter) and v.block == "terms"]
        weights = np.sum([dense(voter.weights) for voter in of_text], axis=0)
        return weights - weights.mean(axis=1, keepdims=True)


def votes_of(voters: Sequence[Voter], blocks: Blocks) -> NDArray:
    """Shape (documents, classes, voters)."""
    return np.stack([voter.score(blocks[voter.block]) for voter in voters], axis=-1)
