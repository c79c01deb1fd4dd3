"""Well-known feeds to start from. The addresses are unchecked: publishers move them."""

from events.feeds.opml import Subscription

LANGUAGES = {"English": "en", "Croatian": "hr"}
STARTER_LISTS = {
    "English": [
        Subscription("https://feeds.bbci.co.uk/news/world/rss.xml", "BBC News"),
        Subscription("https://www.theguardian.com/world/rss", "The Guardian"),
        Subscription("https://www.aljazeera.com/xml/rss/all.xml", "Al Jazeera"),
        Subscription("https://feeds.npr.org/1001/rss.xml", "NPR"),
        Subscription(
            "https://rss.nytimes.com/services/xml/rss/nyt/World.xml", "The New York Times"
        ),
        Subscription("https://feeds.washingtonpost.com/rss/world", "The Washington Post"),
        Subscription("https://feeds.skynews.com/feeds/rss/world.xml", "Sky News"),
        Subscription("https://feeds.nbcnews.com/nbcnews/public/news", "NBC News"),
        Subscription("https://www.cbsnews.com/latest/rss/main", "CBS News"),
        Subscription("https://moxie.foxnews.com/google-publisher/latest.xml", "Fox News"),
        Subscription("https://rss.dw.com/rdf/rss-en-all", "Deutsche Welle"),
        Subscription("https://www.france24.com/en/rss", "France 24"),
    ],
    "Croatian": [
        Subscription("https://www.index.hr/rss", "Index.hr"),
        Subscription("https://www.24sata.hr/feeds/najnovije.xml", "24sata"),
        Subscription("https://www.vecernji.hr/feeds/latest", "Večernji list"),
        Subscription("https://www.jutarnji.hr/feed", "Jutarnji list"),
        Subscription("https://www.tportal.hr/rss", "tportal"),
        Subscription("https://slobodnadalmacija.hr/feed", "Slobodna Dalmacija"),
        Subscription("https://dnevnik.hr/assets/feed/articles", "Dnevnik.hr"),
        Subscription("https://www.novilist.hr/feed/", "Novi list"),
        Subscription("https://n1info.hr/feed/", "N1"),
        Subscription("https://www.telegram.hr/feed/", "Telegram"),
        Subscription("https://www.poslovni.hr/feed", "Poslovni dnevnik"),
        Subscription("https://www.dalmacijadanas.hr/feed/", "Dalmacija Danas"),
    ],
}
