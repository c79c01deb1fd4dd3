"""A batch of articles as the kernels take it, and as the members that a stream stores."""

import struct
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from newsfold.clustering import vectors
from newsfold.clustering.c3m.postings import FIGURES, NO_PUBLISHER
from newsfold.clustering.types import Document, Member
from newsfold.kernels import Array
from newsfold.text.analysis import term_id
from newsfold.text.features import TOKEN

ARRIVAL = np.dtype(
    [
        ("number", "i8"),
        ("time", "i8"),
        ("publisher", "i8"),
        ("language", "i8"),
        ("tokens", "i8"),
        ("title", "i8"),  # how many of its tokens are the title's
        ("first", "i8"),  # where its entries begin in the batch's columns
        ("stems", "i8"),
        ("size", "i8"),  # its stems and its sounds
    ]
)
MOST_STEMS = 300
SOUNDED_WORDS = 80
MOST_ENTRIES = MOST_STEMS + 2 * SOUNDED_WORDS

# What a member's vector holds after the part that all methods share: the language, and the numbers
# of sounds and of dimensions. Then come the marks and grades, the sounds' keys and weights, and the
# encoder's vector as it came and as it is compared.
_EXTENSION = struct.Struct("<qHH")


class Batch(NamedTuple):
    """All its articles' entries lie in the same columns: each one's stems, then its sounds."""

    arrivals: Array
    tokens: Array  # terms and sounds in turn
    keys: Array
    weights: Array
    counts: Array
    marks: Array
    grades: Array
    figures: Array  # a row for each article


def batch_to_weigh(documents: Sequence[Document]) -> Batch:
    """With room for the entries, which `weighing.weigh` fills in."""
    features = [each.features for each in documents]
    arrivals = _arrivals(documents, [language_key(each.language) for each in features])
    arrivals["tokens"] = [len(each.tokens) // TOKEN.size for each in features]
    arrivals["title"] = [each.title_tokens for each in features]
    tokens = _column([each.tokens for each in features], "i8")
    # A token gives at most a stem and two sounds.
    room = np.minimum(3 * arrivals["tokens"], MOST_ENTRIES).sum()
    keys, weights, counts, marks, grades = (
        np.zeros(room, each) for each in ("i8", "u2", "u2", "u1", "u1")
    )
    figures = np.zeros((len(documents), FIGURES))
    return Batch(arrivals, tokens, keys, weights, counts, marks, grades, figures)


def members_of(
    documents: Sequence[Document], batch: Batch, meanings: Sequence[bytes]
) -> list[Member]:
    """`meanings` holds each one's two vectors from the encoder, or nothing."""
    keys, weights, counts, marks, grades = (column.tobytes() for column in batch[2:-1])
    short_keys, figures = batch.keys.astype("u4").tobytes(), batch.figures.tobytes()
    rows = batch.arrivals[["language", "first", "stems", "size"]].tolist()
    members, step = [], 8 * FIGURES
    for index, (document, row, meaning) in enumerate(zip(documents, rows, meanings, strict=True)):
        language, first, stems, size = row
        sounds, stop = first + stems, first + size
        parts = (
            vectors.HEADER.pack(stems, FIGURES),
            figures[index * step : index * step + step],
            keys[8 * first : 8 * sounds],
            weights[2 * first : 2 * sounds],
            counts[2 * first : 2 * sounds],
            _EXTENSION.pack(language, size - stems, len(meaning) // 2),
            marks[first:stop],
            grades[first:stop],
            short_keys[4 * sounds : 4 * stop],
            weights[2 * sounds : 2 * stop],
            meaning,
        )
        members.append(Member(document.number, document.time, document.publisher, b"".join(parts)))
    return members


def batch_of(members: Sequence[Member]) -> tuple[Batch, list[bytes]]:
    """Undoes `members_of`, but for the counts, which no decision needs."""
    stem_keys, sound_keys, weights, marks, grades, figures, meanings = [], [], [], [], [], [], []
    languages, sizes = [], []
    for member in members:
        vector = member.vector
        stems, _ = vectors.HEADER.unpack_from(vector)
        keys_at = vectors.HEADER.size + 8 * FIGURES
        language, sounds, _ = _EXTENSION.unpack_from(vector, keys_at + 12 * stems)
        lengths = stems + sounds, stems + sounds, 4 * sounds, 2 * sounds
        marks_at, grades_at, sounds_at, weights_at, meaning_at = accumulate(
            lengths, initial=keys_at + 12 * stems + _EXTENSION.size
        )
        figures.append(vector[vectors.HEADER.size : keys_at])
        stem_keys.append(vector[keys_at : keys_at + 8 * stems])
        sound_keys.append(vector[sounds_at:weights_at])
        weights.append(vector[keys_at + 8 * stems : keys_at + 10 * stems])
        weights.append(vector[weights_at:meaning_at])
        marks.append(vector[marks_at:grades_at])
        grades.append(vector[grades_at:sounds_at])
        meanings.append(vector[meaning_at:])
        languages.append(language)
        sizes.append((stems, sounds))
    arrivals, entries = _arrivals(members, languages), np.array(sizes, int).reshape(-1, 2)
    arrivals["stems"], arrivals["size"] = entries[:, 0], entries.sum(1)
    arrivals["first"] = arrivals["size"].cumsum() - arrivals["size"]
    is_stem = np.tile([True, False], len(members)).repeat(entries.ravel())
    keys = np.empty(len(is_stem), np.int64)
    keys[is_stem], keys[~is_stem] = _column(stem_keys, "i8"), _column(sound_keys, "u4")
    columns = _column(weights, "u2"), _column([], "u2"), _column(marks, "u1"), _column(grades, "u1")
    rows = _column(figures, "f8").reshape(-1, FIGURES)
    return Batch(arrivals, _column([], "i8"), keys, *columns, rows), meanings


def language_and_meaning(member: Member) -> tuple[int, bytes]:
    extension = vectors.extension_of(member.vector)
    language, _, dimensions = _EXTENSION.unpack_from(extension)
    return language, extension[len(extension) - 2 * dimensions :]


@lru_cache(maxsize=1024)
def language_key(language: str) -> int:
    return term_id(f"language {language}")


def _arrivals(articles: Sequence[Document | Member], languages: list[int]) -> Array:
    arrivals = np.zeros(len(articles), ARRIVAL)
    arrivals["number"] = [each.number for each in articles]
    arrivals["time"] = [each.time for each in articles]
    publishers = (each.publisher for each in articles)
    arrivals["publisher"] = [NO_PUBLISHER if each is None else each for each in publishers]
    arrivals["language"] = languages
    return arrivals


def _column(parts: list[bytes], kind: str) -> Array:
    return np.frombuffer(bytearray().join(parts), kind)
