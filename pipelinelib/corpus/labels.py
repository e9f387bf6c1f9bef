"""From the labels as typed to each document's classes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain
from typing import Any

import yaml

from pipelinelib.errors import InputError, suggestion
from pipelinelib.files.cells import FLAGS
from pipelinelib.files.record import Labels, folded

WHOLE_NUMBER = re.compile(r"([+-]?[0-9]+)\.0+")
FRACTION = re.compile(r"[+-]?[0-9]*[.,][0-9]+")
SEMICOLON = re.compile(r"(?<!&amp)(?<!&gt)(?<!&lt)(?<!&quot);")
TIGHT_COMMA = re.compile(r",(?! )")
BAR = re.compile(r"\|")
SEPARATORS = (SEMICOLON, BAR, TIGHT_COMMA, re.compile(", "), re.compile("#"))
DIGITS = re.compile("[0-9]+")
MISSPELLING_LIKENESS = 0.8
SHORTEST_MISSPELLING = 3
MOST_MISSPELT = 5  # documents with one misspelling
TIMES_COMMONER = 10
MOST_SPELLINGS_CHECKED = 200
FEWEST_JUDGED = 20
MOST_FRACTIONS = 50
CLASSES_LISTED = 20
EXTREMES_LISTED = 6


@lru_cache(maxsize=1 << 16)
def class_key(label: str) -> str:
    """Letter case, spacing, a closing full stop and `.0` do not make another class."""
    key = folded(label).removesuffix(".") or label
    whole = WHOLE_NUMBER.fullmatch(key)
    return whole[1] if whole else key


def resolve_labels(
    typed: Sequence[Labels], separator: str | None = None, multi_label: bool = False
) -> tuple[list[Labels], list[str]]:
    """Each document's classes under their commonest spelling, and notes on lists and merges.

    `separator` lies between the labels of one cell. With None it is found; "none" splits nothing.
    """
    if multi_label and are_flag_lists(set(typed)):
        note = "Took each list of 0 and 1 for a flag for each label, and numbered those from 0."
        return list(map(flagged_positions, typed)), [note]
    cells = Counter(all_labels(typed))
    if separator is None:
        are_listed = any(len(labels or ()) > 1 for labels in set(typed))
        lists = apparent_lists(cells, expected=multi_label and not are_listed)
    elif separator == "none":
        lists = {}
    else:
        lists = {cell: parts_of(cell, re.compile(re.escape(separator))) for cell in cells}
    frequency = Counter[str]()
    for cell, documents in cells.items():
        for label in lists.get(cell, [cell]):
            frequency[label] += documents
    spellings = defaultdict(list)
    for label, _ in frequency.most_common():
        spellings[class_key(label)].append(label)
    for key, found in spellings.items():
        found.sort(key=lambda label: bool(WHOLE_NUMBER.fullmatch(label)) and key in frequency)
    names = {
        cell: [spellings[class_key(label)][0] for label in lists.get(cell, [cell])]
        for cell in cells
    }
    classes = {
        labels: labels and tuple(dict.fromkeys(n for cell in labels for n in names[cell]))
        for labels in set(typed)
    }
    notes = [
        f"Merged the labels {', '.join(map(repr, found))} into one class, {found[0]!r}."
        for found in spellings.values()
        if len(found) > 1
    ]
    example = next((cell for cell, parts in lists.items() if len(parts) > 1), None)
    if example and separator is None:
        notes.append(
            f"Took labels such as {example!r} for lists of classes. "
            "If each is one class, set `label_separator: none`."
        )
    return list(map(classes.__getitem__, typed)), notes


def all_labels(of_documents: Iterable[Labels]) -> Iterator[str]:
    return chain.from_iterable(filter(None, of_documents))


def sole_labels(of_documents: Iterable[Labels]) -> list[str | None]:
    """Each document's class where it has exactly one."""
    return [names[0] if names and len(names) == 1 else None for names in of_documents]


def are_flag_lists(distinct: Collection[Labels]) -> bool:
    """As in `[0, 1, 1]`: all of one length, and with nothing but 0 and 1."""
    lengths = {len(labels) for labels in distinct if labels is not None}
    keys = set(map(class_key, set(all_labels(distinct))))
    return len(lengths) == 1 and min(lengths) > 1 and keys in ({"0", "1"}, {"false", "true"})


def flagged_positions(flags: Labels) -> Labels:
    return flags and tuple(str(n) for n, flag in enumerate(flags) if FLAGS[class_key(flag)])


def parts_of(cell: str, separator: re.Pattern[str]) -> list[str]:
    return [part.strip() for part in separator.split(cell) if part.strip()]


def apparent_lists(cells: Collection[str], expected: bool) -> dict[str, list[str]]:
    """The cells that join several labels, going by which of their parts are labels elsewhere.

    If lists are `expected`, a part that several cells have is a label too, and the first separator
    that is found splits every cell.
    """
    known = set(map(class_key, cells))
    lists: dict[str, list[str]] = {}
    for separator in SEPARATORS:
        split = {cell: parts_of(cell, separator) for cell in cells if separator.search(cell)}
        is_first = expected and not lists
        if is_first:
            times = Counter(key for parts in split.values() for key in set(map(class_key, parts)))
            known |= {key for key, number in times.items() if number > 1}
        is_known = {cell: [class_key(part) in known for part in split[cell]] for cell in split}
        # `C#` has a separator but one part, and `1,5` may be a fraction.
        candidates = [cell for cell, parts in split.items() if len(parts) > 1]
        certain = [cell for cell in candidates if all(is_known[cell])]
        likely = [c for c in candidates if any(is_known[c]) and not FRACTION.fullmatch(c)]
        if is_first and (certain or separator is SEMICOLON):
            chosen = list(split) if separator is SEMICOLON else candidates
            known.update(class_key(part) for cell in chosen for part in split[cell])
        elif separator is SEMICOLON:
            # Names seldom have one, so a file that lists with it always does.
            chosen = list(split) if likely else [c for c in split if all(is_known[c])]
        else:
            chosen = certain + likely if certain or separator is TIGHT_COMMA else []
        lists = {cell: split[cell] for cell in chosen} | lists
    return lists


def refuse_non_labels(classes: Sequence[Labels], place: str, column: str) -> None:
    """Ids, prices and free text make a class of nearly every document."""
    sizes = Counter(all_labels(classes))
    labelled = sum(map(bool, classes))
    lone = sum(all(sizes[name] == 1 for name in names) for names in set(classes) if names)
    fractions = sum(bool(FRACTION.fullmatch(class_key(name))) for name in sizes)
    is_measure = fractions > max(MOST_FRACTIONS, len(sizes) / 2) and labelled < 5 * len(sizes)
    if labelled >= FEWEST_JUDGED and (lone > labelled / 2 or is_measure):
        examples = ", ".join(repr(name[:30]) for name in list(sizes)[:3])
        raise InputError(
            f"{place}: {column!r} is not a label column. Its {labelled:,} documents have "
            f"{len(sizes):,} different values, such as {examples}. "
            "Set `label` to a column of classes."
        )


def resembled(name: str, classes: Iterable[str]) -> str | None:
    """The class of which `name` looks like a misspelling. Other digits make another class."""
    key = class_key(name)
    digits = DIGITS.findall(key)
    candidates = {
        other: own
        for own in classes
        if abs(len(other := class_key(own)) - len(key)) <= 1 and DIGITS.findall(other) == digits
    }
    near = get_close_matches(key, candidates, 1, MISSPELLING_LIKENESS)
    return candidates[near[0]] if near and len(key) >= SHORTEST_MISSPELLING else None


def misspellings(sizes: Mapping[str, int]) -> dict[str, str]:
    """Under each very rare class, the much larger one that its name resembles."""
    found = {}
    rare = [name for name, size in sizes.items() if size <= MOST_MISSPELT]
    for name in rare[:MOST_SPELLINGS_CHECKED]:
        larger = (other for other, size in sizes.items() if size >= TIMES_COMMONER * sizes[name])
        if meant := resembled(name, larger):
            found[name] = meant
    return found


def wanted_classes(
    wanted: Sequence[Any], present: set[str], place: str, may_lack: bool = False
) -> set[str]:
    """The classes that the setting `classes` names."""
    by_key = {class_key(name): name for name in present}

    def meant(name: Any) -> str:
        if not isinstance(name, str):
            return as_typed(name, present, place)
        if class_key(name) not in by_key:
            raise InputError(f"{place} has no class {name!r}.{suggestion(name, present)}")
        return by_key[class_key(name)]

    chosen = set()
    for name in wanted:
        try:
            chosen.add(meant(name))
        except InputError:
            if not may_lack:
                raise
    return chosen


def as_typed(value: Any, present: set[str], place: str) -> str:
    """YAML turns `yes` into True and `010` into 8, so find the class that reads so."""
    words = [name for name in sorted(present) if re.fullmatch(r"[+-]?\w[\w.]{0,30}", name)]
    read = {name: yaml_reading(name) for name in words}
    matching = [
        name
        for name in words
        if read[name] == value and isinstance(read[name], bool) == isinstance(value, bool)
    ]
    if len(matching) != 1:
        found = f"could mean any of {matching}" if matching else f"is no class of {place}"
        raise InputError(
            f"Setting classes: YAML read one as {value}, which {found}. "
            "Put the names in quotation marks to keep them as typed."
        )
    return matching[0]


def yaml_reading(name: str) -> Any:
    try:
        return yaml.safe_load(name)
    except ValueError:  # `0x_` looks like a number to YAML, and is none
        return name


def class_sizes_sentence(documents: Mapping[str, int]) -> str:
    by_size = sorted(documents.items(), key=lambda item: (-item[1], item[0]))
    sizes = [f"{name!r} {size:,}" for name, size in by_size]
    if len(sizes) <= CLASSES_LISTED:
        return f"Classes: {', '.join(sizes)}."
    largest = ", ".join(sizes[:EXTREMES_LISTED])
    smallest = ", ".join(sizes[-EXTREMES_LISTED:])
    return f"The largest classes: {largest}. The smallest: {smallest}."


def label_counts_sentence(of_documents: Sequence[tuple[str, ...]]) -> str:
    several = sum(len(labels) > 1 for labels in of_documents)
    none = sum(not labels for labels in of_documents)
    sentence = f"Documents with several labels: {several:,}. With none that applies: {none:,}."
    return sentence + " If cells do list several, set `label_separator`." * (not several)
