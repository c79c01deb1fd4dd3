"""What the saved feeds hold. Two have an empty entry, which is not counted."""

from collections import namedtuple

Saved = namedtuple("Saved", "name articles word first_date")

SAVED_FEEDS = [
    Saved("aif-ru-cp1251.xml", 17, "ночь", None),
    Saved("aktuality-sk.rss", 30, "zvýšili", "2021-01-17T19:27:00+01:00"),
    Saved("bbc-hungarian-cp1250.xml", 58, "lázadás", "2005-06-27T04:44:06+00:00"),
    Saved("daringfireball.json", 48, "‘I", "2017-06-27T00:54:17+00:00"),
    Saved("heise.atom", 15, "für", "2016-02-01T17:22:00+01:00"),
    Saved("ilmessaggero.xml", 1, "è", "2022-11-16T00:38:15+01:00"),
    Saved("index-hr.rss", 150, "će", "2025-06-01T09:21:00+02:00"),
    Saved("kc0011-gb2312.rss", 20, "纪念", "2020-01-10T14:33:00+00:00"),
    Saved("lemonde.xml", 18, "imputé", "2017-01-07T07:36:48+01:00"),
    Saved("livemint.xml", 25, "summit", "2019-05-29T10:16:00+00:00"),
    Saved("massanews.xml", 50, "feminicídio", "2017-01-07T12:52:04-02:00"),
    Saved("miniflux-latin1-undeclared.xml", 9, "criminalité", "2018-10-17T10:30:00+00:00"),
    Saved("miniflux-latin1.xml", 40, "für", "2018-10-28T13:48:00+01:00"),
    Saved("miniflux-urdu.xml", 26, "امداد", "2018-01-05T16:51:00+00:00"),
    Saved("naftemporiki-8859-7.xml", 10, "αύξηση", "2006-01-04T07:00:00+02:00"),
    Saved("objektivhir-hu-cp1250.xml", 20, "Árhullám", "2006-01-04T16:51:00+01:00"),
    Saved("orf-at.rdf", 50, "„Walk", "2017-01-23T21:54:55+01:00"),
    Saved("relative-enclosure.xml", 1, "relative", "2021-03-17T18:14:23+00:00"),
    Saved("reuters.xml", 10, "Iraq", "2017-01-07T08:52:27-05:00"),
    Saved("theverge.atom", 10, "Hulu", "2017-01-07T09:00:01-05:00"),
    Saved("uol.rss", 15, "simulações", "2018-09-24T19:42:40-03:00"),
]
