"""Keeps the table that names the terms of a stream's vectors."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from events.models import Term
from events.store.bulk import among, insert_rows
from newsfold.text.analysis import Analyser
from newsfold.text.features import TOKEN, Features

# Only a short cut past the table, so it may be emptied to keep memory level.
REMEMBERED_KEYS = 1_000_000


class Vocabulary:
    def __init__(self, stream_id: int, analyser: Analyser) -> None:
        self._stream_id = stream_id
        self._analyser = analyser
        self._stored = np.empty(0, np.int64)  # sorted

    def extend(self, articles: Sequence[tuple[str, str, Features]]) -> None:
        """Store the new terms of these titles, texts and features, under the stream's lock."""
        unseen: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for place, key in self._take_unseen([features.tokens for _, _, features in articles]):
            unseen[articles[place][2].language][key] = place
        new: dict[int, tuple[str, str]] = {}
        for language, places in unseen.items():
            texts = [articles[place][:2] for place in sorted(set(places.values()))]
            new |= self._analyser.spellings_of(places.keys(), texts, language)
        if not new:
            return
        stored = Term.objects.filter(stream=self._stream_id, key__in=among(new))
        for key in stored.values_list("key", flat=True):
            del new[key]
        insert_terms(self._stream_id, new)

    def _take_unseen(self, tokens: list[bytes]) -> Iterable[tuple[int, int]]:
        """Each key that was not remembered, after the place of the first article that has it."""
        if len(self._stored) > REMEMBERED_KEYS:
            self._stored = np.empty(0, np.int64)
        keys, firsts = np.unique(np.frombuffer(b"".join(tokens), "<i8")[::2], return_index=True)
        places = self._stored.searchsorted(keys)
        unseen = places == self._stored.searchsorted(keys, "right")
        self._stored = np.insert(self._stored, places[unseen], keys[unseen])
        ends = np.cumsum([len(each) // TOKEN.size for each in tokens])
        users = ends.searchsorted(firsts[unseen], "right")
        return zip(users.tolist(), keys[unseen].tolist(), strict=True)


def insert_terms(stream_id: int, spellings: Mapping[int, tuple[str, str]]) -> None:
    rows = [
        {"stream": stream_id, "key": key, "text": text, "word": word}
        for key, (text, word) in spellings.items()
    ]
    insert_rows(Term, rows)
