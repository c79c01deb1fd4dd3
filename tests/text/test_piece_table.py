import random

import numpy as np
import pytest

from newsfold.kernels import insisting
from newsfold.text import piece_table
from newsfold.text.piece_table import PieceTable


def plain_tokens(text):
    """A token for each letter but the first, made of that letter and its piece's length."""
    pairs = [(letter, len(piece)) for piece in text.split() for letter in piece[1:]]
    return np.array(pairs, "<i8")


def pack(new):
    if b"!" in new:
        raise ValueError
    return plain_tokens(new), np.array([len(piece) - 1 for piece in new.split(b" ")])


@pytest.mark.parametrize("compiled", [False, True])
def test_each_text_gets_its_pieces_tokens_while_the_table_grows_and_forgets(compiled, monkeypatch):
    monkeypatch.setattr(piece_table, "MOST_PIECES", 150)
    chance, table, sizes = random.Random(1), PieceTable(pack), []
    with insisting(compiled=compiled):
        for _ in range(300):
            texts = [
                bytes(chance.choices(b"ab\xc4\xff  ", k=chance.randrange(30)))
                for _ in range(chance.randrange(5))
            ]
            cut = table.cut(texts)
            assert cut.packed() == [plain_tokens(text).tobytes() for text in texts]
            assert list(map(table.piece, cut.pieces)) == b" ".join(texts).split()
            sizes.append(len(table))
    assert 150 < max(sizes) < 200


def test_a_piece_is_packed_once():
    asked = []
    table = PieceTable(lambda new: asked.append(new) or pack(new))
    for texts in ([b"ab abc ab", b"a"], [b"abc  ba a"], [b"ba"]):
        table.cut(texts)
    assert asked == [b"ab abc a", b"ba"]


def test_a_batch_that_fails_leaves_no_piece_without_its_tokens():
    table = PieceTable(pack)
    with pytest.raises(ValueError):  # noqa: PT011
        table.cut([b"ab c!"])
    assert table.cut([b"ab"]).packed() == [plain_tokens(b"ab").tobytes()]
