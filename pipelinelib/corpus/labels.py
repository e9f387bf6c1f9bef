"""From the labels as typed to one class for each document."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from pipelinelib.errors import InputError, suggestion
from pipelinelib.files.record import folded


def class_key(label: str) -> str:
    """Letter case, spacing and a closing full stop do not make another class."""
    return folded(label).removesuffix(".") or label


def resolve_labels(typed: Sequence[list[str]]) -> tuple[list[list[str]], list[str]]:
    """Each document's classes under their commonest spelling, and notes on merges.

    `a; b` is two classes only where `a` and `b` are each a label of their own elsewhere.
    """
    frequency = Counter(label for labels in typed for label in labels)
    spellings = defaultdict(list)
    for label, _ in frequency.most_common():
        spellings[class_key(label)].append(label)
    classes = {}
    for label in frequency:
        parts = [class_key(part) for part in label.split(";") if part.strip()]
        keys = parts if parts and all(part in spellings for part in parts) else [class_key(label)]
        classes[label] = [spellings[key][0] for key in dict.fromkeys(keys)]
    notes = [
        f"Merged the labels {', '.join(map(repr, found))} into one class, {found[0]!r}."
        for found in spellings.values()
        if len(found) > 1
    ]
    return [[name for label in labels for name in classes[label]] for labels in typed], notes


def wanted_classes(wanted: Sequence[str], present: set[str], place: str) -> set[str]:
    by_folded = {class_key(name): name for name in present}
    for name in wanted:
        if class_key(name) not in by_folded:
            raise InputError(f"{place} has no class {name!r}.{suggestion(name, present)}")
    return {by_folded[class_key(name)] for name in wanted} or present
