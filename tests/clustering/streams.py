"""A method by name, and the package's own random streams."""

import random
from array import array
from dataclasses import replace

from newsfold.clustering.registry import make_method
from newsfold.clustering.settings import Settings
from newsfold.testing import HOUR, StoredEvents, random_stream
from newsfold.text.features import Features
from newsfold.text.sounds import sound_of

__all__ = ["HOUR", "StoredEvents", "method_of", "mixed_stream", "random_stream"]


def method_of(name="c3m", **options):
    return make_method(Settings(name, **options))


def mixed_stream(seed):
    """A random stream in two languages, with sounds, titles and an encoder's vectors."""
    chance, documents = random.Random(seed), []
    for each in random_stream(seed):
        terms = array("q", each.features.tokens)
        terms[1::2] = array("q", [sound_of(_word(term)) for term in terms[::2]])
        vector = bytes(sum(term % 32 == axis for term in terms[::2]) for axis in range(32))
        features = Features(chance.choice(["en", "pl"]), terms.tobytes(), 2, 2, vector)
        documents.append(replace(each, features=features))
    return documents


def _word(term):
    """A number, a name or a plain word."""
    letters = "".join("bdfglmnprt"[int(digit)] + "a" for digit in str(term)[::-1])
    return [str(term), letters.title(), letters.title(), letters][term % 4]
