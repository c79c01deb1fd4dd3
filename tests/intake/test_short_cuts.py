"""Holds each short cut of reading to the plain rule that it stands for."""

import random
import re
import unicodedata
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest

from newsfold.collection import collect
from newsfold.intake import addresses, cleaning, limits, publishers
from newsfold.intake.addresses import article_number, canonical_url, front_page, section_of
from newsfold.intake.identity import Register, in_time_order, keys_of
from newsfold.intake.incoming import IntakeError
from newsfold.intake.notices import is_placeholder, without_placeholders
from newsfold.intake.repeats import possible_repeats
from newsfold.intake.rows import article_from, build_article, build_articles

NOW = datetime(2026, 8, 20, tzinfo=UTC)
ORIGINS = """https://www.herald.example http://a.b https://Sport.Herald.example. https://t.co
    https://u:p@herald.example https://herald.example:8080 https://medium.com https://dev.to
    https://news.google.com https://www.google.com https://feeds.feedburner.com https://www.bing.com
    https://ana.substack.com https://web.archive.org https://lastampa.example"""
PATHS = """/ /a /world/a/ /@ana/b /~r/feed/a /a?utm_source=x&id=7 ?id=7/a /a#!/b /a%C5%BE/amp
    /amp/s/other.example/a /url?url=https://other.example/a /web/2026/https://other.example/sport/a
    /rss/articles/abc?hl=en"""


def mixtures(parts, count, longest):
    chance = random.Random(0)
    return ["".join(chance.choices(parts, k=chance.randint(0, longest))) for _ in range(count)]


def test_a_link_tells_the_same_with_and_without_its_front_page(monkeypatch):
    links = list(map("".join, product(ORIGINS.split(), PATHS.split())))

    def answers():
        for remembering in (addresses.front_page, canonical_url, addresses.publisher_of):
            remembering.cache_clear()
        return [
            (
                canonical_url(link),
                section_of(link),
                publishers.aliases_of("The Herald", link),
                article_from({"title": "Dam opens - Herald", "url": link, "source": "Google News"}),
            )
            for link in links
        ]

    shortened = answers()
    assert 0 < sum(front_page(link) != link for link in links) < len(links)
    monkeypatch.setattr(addresses, "_outlets_host", lambda front: "")
    assert answers() == shortened


def test_an_articles_number_is_found_as_if_the_whole_address_were_searched():
    patterns = [addresses._LAST_NUMBER, addresses._LAST_HEX, addresses._LAST_UUID]
    patterns.append(addresses._NUMBER_BEFORE_WORDS)
    parts = [*"-/_=.?", "fire", "1234567", "20260818", "0123456789ab", ".html"]
    parts.append("b3bf9cf5-a292-58c3-a928-e7c05228d4f3")
    for address in mixtures(parts, 3000, 7):
        found = (pattern.search(address) for pattern in patterns)
        assert article_number(address) == next((each[1] for each in found if each), "")


def test_a_text_is_tidied_as_if_every_line_needed_it():
    for text in mixtures([*"a \n\r\t\xa0\xad\u2028\x85\u030c\u200d", "\x1b[1m"], 3000, 8):
        lines = cleaning._INVISIBLE.sub("", text).splitlines()
        plain = "\n".join(filter(None, (re.sub(r"\s+", " ", line).strip() for line in lines)))
        assert cleaning.plain_text(text) == unicodedata.normalize("NFC", plain)


def test_a_column_loses_the_placeholders_that_its_cells_would():
    cells = [*"-–—.…?", "Undefined", "NULL", "n/a", "<NA>", "\\N", "[]", "{}", "#REF!", "Nation"]
    cells += ["(No title)", "ONLY AVAILABLE IN PAID PLANS", "only available in paid plans", ""]
    assert [cell for cell in cells if cell and not is_placeholder(cell)] == ["Nation"]
    assert list(filter(None, without_placeholders(cells))) == ["Nation"]


def test_a_rows_first_fault_refuses_it_alone():
    overlong = "x" * (limits.URL + 1)
    rows = [
        {"title": "Dam opens", "published": "2026-08-18"},
        {"id": overlong},
        {"title": overlong, "source": overlong},
        {"title": "Dam opens", "id": overlong, "published": "2026-13-45"},
        {"title": "Dam opens", "section": "x" * 101},
        {"text": "It holds.", "source": "Herald"},
    ]
    columns = {name: [row.get(name, "") for row in rows] for each in rows for name in each}
    first, *faults, last = build_articles(columns, [""] * len(rows), UTC)
    assert [first, last] == [build_article(rows[0], UTC), build_article(rows[-1], UTC)]
    assert all(isinstance(fault, IntakeError) for fault in faults)
    assert [str(fault).split()[1] for fault in faults] == ["has", "source", "id", "section"]


def random_article(chance):
    number = chance.randrange(60)
    site = chance.choice(["herald.example", "post.example"])
    title = f"Dam number {chance.randrange(60)} opens" + chance.choice(["", " | Herald"])
    path = chance.choice([f"a-{100000 + number}", f"b-{100000 + number}", f"a?x={number}&reg=4"])
    row = {
        "id": str(chance.randrange(60)),
        "title": title,
        "text": chance.choice(["It holds.", title]),
        "url": f"https://{site}/{path}".replace("&reg", chance.choice(["&reg", "®"])),
        "source": chance.choice(["Herald", "Post"]),
        "published": str(NOW - timedelta(hours=chance.choice([1, 2, 30]))),
    }
    dropped = chance.sample(sorted(row), chance.randrange(4))
    return article_from(row | dict.fromkeys(dropped, "") | ({"text": title} if dropped else {}))


@pytest.mark.parametrize("seed", range(5))
def test_articles_are_collected_as_if_each_went_through_the_register(seed):
    chance = random.Random(seed)
    for _ in range(20):
        articles = [random_article(chance) for _ in range(25)]
        register, forms = Register(), {}
        for each in in_time_order(articles, NOW):
            forms.setdefault(register.recognise(each, keys_of(each)).article, []).append(each)
        expected = [(known.title, known.url, own) for known, own in forms.items()]
        assert [(a.title, a.url, a.forms) for a in collect(articles, NOW)] == expected


def test_only_articles_that_share_something_are_possible_repeats():
    rows = [{"title": "Dam opens"}, {"title": "Vote", "id": "7"}, {"title": "Dam opens", "id": "8"}]
    assert possible_repeats(list(map(article_from, rows))) == {0, 2}
