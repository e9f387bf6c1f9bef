"""An evaluation in sentences."""

from pipelinelib.classifier.abstaining import ACCEPT, UNKNOWN
from pipelinelib.classifier.expectation import accuracy_phrase
from pipelinelib.errors import counted
from pipelinelib.review.evaluation import CONFIDENCE, Evaluation

NAMED = 3
VERDICTS = {"better": "significantly better", "worse": "significantly worse", "tie": "a tie"}


def sentences(found: Evaluation) -> list[str]:
    measure = "exactly right" if found["multi_label"] else "accuracy"
    low, high = found["accuracy_interval"]
    accuracy = accuracy_phrase((found["accuracy"], low, high), measure)
    micro = f"Micro-F1 is {found['micro_f1']:.1%}. " * found["multi_label"]
    said = [
        f"The model gets {accuracy} on {counted(found['documents'], 'document')}.",
        f"{micro}Macro-F1 is {found['macro_f1']:.1%}.",
        *(f"Left out {counted(size, 'row')} {why}." for why, size in found["left_out"].items()),
        *cautions(found, "The model"),
    ]
    if other := found.get("against"):
        wins = counted(other["wins"], "new document")
        said.append(
            f"The other model gets {other['accuracy']:.1%}, with a macro-F1 of "
            f"{other['macro_f1']:.1%}. This one does better on {wins} "
            f"and worse on {other['losses']:,}, which at {CONFIDENCE:.0%} is "
            f"{VERDICTS[other['verdict']]} (p = {other['p_value']:.2g})."
        )
        said += cautions(other, "The other model")
    by_decision = {row["decision"]: row for row in found["decisions"]}
    if found["min_accuracy"]:
        accepted = by_decision[ACCEPT]
        accuracy = f", with {accepted['accuracy']:.1%} {measure}" if accepted["documents"] else ""
        share = accepted["documents"] / found["documents"]
        said.append(
            f"Asked for {found['min_accuracy']:g}, it accepts {share:.0%} of them{accuracy}."
        )
    if unknown := by_decision[UNKNOWN]["documents"]:
        said.append(f"It finds {counted(unknown, 'document')} unlike its training set.")
    said.append(
        f"Its confidence is off by {100 * found['calibration_error']:.1f} points on average."
    )
    worst = [row for row in found["classes"] if row["f1"] < 1 and row["support"]][:NAMED]
    if worst:
        listed = ", ".join(f"{row['label']!r} {row['f1']:.1%}" for row in worst)
        said.append(f"The worst classes by F1: {listed}.")
    if pairs := found["confused_pairs"][:NAMED]:
        listed = "; ".join(map(pair_phrase, pairs))
        said.append(f"The most confused: {listed}.")
    return said


def pair_phrase(pair: Evaluation) -> str:
    both_ways = pair["documents"] + pair["the_other_way"]
    return f"{pair['label']!r} and {pair['taken_for']!r}, {counted(both_ways, 'time')}"


def cautions(scores: Evaluation, model: str) -> list[str]:
    said = []
    if scores["trained_on"] is None:
        said.append(f"{model} is from Credence 0.1, and cannot tell which rows it was trained on.")
    elif scores["trained_on"]:
        rest = scores["accuracy_if_not_trained_on"]
        said.append(
            f"{model} was trained on {scores['trained_on']:,} of these, which flatters it. "
            + ("That is all of them." if rest is None else f"On the others it gets {rest:.1%}.")
        )
    if unseen := scores["unseen_labels"]:
        listed = ", ".join(f"{name!r} {size:,}" for name, size in list(unseen.items())[:10])
        labels = counted(len(unseen), "label")
        said.append(f"{model} has never seen {labels}, whose documents count as wrong: {listed}.")
    return said
