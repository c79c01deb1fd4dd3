"""Gives the many names that publishers have for one section a single name."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

GENERAL = "news"

# Without accents. A word that means something else in another language is left out.
_FAMILIES = {
    "sport": """sport sports sporty sportovi deportes deporte esporte esportes desporto spor urheilu
        football soccer nogomet fudbal futbol futebol fussball calcio voetbal kosarka basketball
        rukomet handball tenis tennis cricket rugby golf boxing baseball hockey nfl nba mlb nhl f1
        formula1 motorsport olympics athletics atletika vaterpolo cycling""",
    "world": """world international internacional internazionale svijet svet swiat mundo monde mondo
        ausland esteri buitenland kulfold zahranicie worldnews""",
    "politics": "politics politika politik politique politica polityka politiek",
    "business": """business biznis biznes economy economia economie ekonomija ekonomika wirtschaft
        gospodarstvo gospodarka finance financije money markets burze trzista novac""",
    "crime": "crime crna-kronika crna-hronika faits-divers sucesos",
    "culture": """culture kultura kultur cultura cultuur arts art books knjige film movies music
        glazba stage artanddesign tv-and-radio""",
    "entertainment": """entertainment showbiz showbizz show showtime entretenimento
        tvshowbiz celebrity celebrities zabava
        scena estrada spettacoli unterhaltung rozrywka""",
    "lifestyle": """lifestyle lifeandstyle life style zivot fashion moda ljepota food gastro travel
        putovanja hrana-i-pice""",
    "health": "health zdravlje zdravje zdrowie gesundheit sante salud saude salute",
    "science": "science znanost nauka wissenschaft ciencia sciences scienza",
    "technology": """technology tech tehno tehnologija tehnologije technologie technologia technik
        tecnologia sci-tech""",
    "environment": "environment climate okolis klima umwelt",
    "motoring": "motoring auto autos cars automobili autozona automoto motoryzacja",
    "opinion": """opinion opinions commentisfree editorial editorials kolumne komentari komentatori
        meinung opiniao opinie""",
    GENERAL: """news vijesti vesti novice nachrichten noticias notizie actualites actualite nieuws
        wiadomosci zpravy spravy hirek nyheter aktualno latest""",
}
_FAMILY_OF = {word: family for family, words in _FAMILIES.items() for word in words.split()}

# Parts of an address that name a kind of page, not a subject.
_FILLER = """article articles articleshow clanak clanci clanek clanok artikel articulo artykul
    articolo story stories storia wirestory post posts blog blogs content site sites section
    sections category categories rubrika kategorija topic topics page pages view read item node
    detail details display index default home html amp rss feed feeds live video videos gallery
    galerija galerije interactive archive archives print online web www pub meldung portal
    entry
    uncategorized uncategorised nekategorizirano ostalo jan feb mar apr may jun jul aug sep oct nov
    dec"""
_NOT_SECTIONS = frozenset(_FILLER.split())
_SECTION_SHAPE = re.compile(r"[^\W\d_]+(?:[-_][^\W\d_]+){0,2}")
_SPORT_SITE = re.compile(r"(?:^|\.)(?:sport|espn)|(?<!tran)(?<!pas)sports?\.")
_FOLDERS_READ = 3


def section_from_category(category: str) -> str:
    """The common name of a publisher's category, or else the category in lower case."""
    name = " ".join(category.lower().split())
    return "" if name in _NOT_SECTIONS else _family(name) or name


def is_known_section(name: str) -> bool:
    return _words(name.lower()) in _FAMILY_OF


def section_from_address(host: str, path: str) -> str:
    # The last part of a path names the article itself.
    folders = path.rstrip("/").split("/", _FOLDERS_READ + 1)[1:-1]
    return _site_section(host) or _folders_section(*folders)


def best_section(sections: Iterable[str]) -> str:
    """The first well-known subject, or else the first section of any kind."""
    first = ""
    for section in sections:
        if section in _FAMILIES and section != GENERAL:
            return section
        first = first or section
    return first


@lru_cache(maxsize=10_000)
def _site_section(host: str) -> str:
    if _SPORT_SITE.search(host):
        return "sport"
    subject = _FAMILY_OF.get(host.partition(".")[0], "") if host.count(".") > 1 else ""
    return "" if subject == GENERAL else subject


@lru_cache(maxsize=1_000)
def _folders_section(*folders: str) -> str:
    return best_section(map(_folder_section, folders))


@lru_cache(maxsize=10_000)
def _folder_section(folder: str) -> str:
    name = unquote(folder).lower()
    if not _SECTION_SHAPE.fullmatch(name) or name in _NOT_SECTIONS or len(name) > 24:
        return ""
    # Two letters are nearly always a language or an edition.
    return _family(name) or (re.sub("[-_]", " ", name) if len(name.split("-")[0]) > 2 else "")


def _words(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"\w+", plain.replace("_", " ")))


@lru_cache(maxsize=10_000)
def _family(name: str) -> str:
    words = _words(name).split("-")
    if whole := _FAMILY_OF.get("-".join(words)):
        return whole
    families = [_FAMILY_OF.get(word, "") for word in words]
    if "sport" in families:  # "rugby-union", "strani nogomet"
        return "sport"
    is_path = len(re.split("[/>]", name)) > 1  # "Business > Banks"
    return families[0] if families and (is_path or families[1:] == [GENERAL]) else ""
