"""What a reader skipped or assumed, for the user to check."""

from collections import Counter, defaultdict

PLACES_NAMED = 5


class Remarks:
    """Each remark is said once, with the first places to which it applies."""

    def __init__(self) -> None:
        self._counts = Counter[str]()
        self._places: dict[str, list[str]] = defaultdict(list)

    def add(self, remark: str, place: str) -> None:
        self._counts[remark] += 1
        if self._counts[remark] <= PLACES_NAMED:
            self._places[remark].append(place)

    def sentences(self) -> list[str]:
        sentences = []
        for remark, places in self._places.items():
            unnamed = self._counts[remark] - len(places)
            others = f"; and {unnamed:,} more" if unnamed else ""
            sentences.append(f"{remark}: {'; '.join(places)}{others}.")
        return sentences
