import json
from html import escape
from typing import Any

from django import template
from django.utils.safestring import SafeString

from events.briefings.collecting import MOST_SHOWN, Collector
from events.briefings.editing import SaveOutcome
from events.briefings.files import carriers
from events.selectors.briefings import Shown
from events.selectors.search_results import FoundArticle, FoundGroup
from events.selectors.story_cards import StoryCard
from events.selectors.unfolding import major_developments

_WORDS = SafeString(
    '<span class="to-add">Add to briefing</span><span class="added">In briefing</span>'
)
_as_json = json.JSONEncoder(ensure_ascii=False).encode

register = template.Library()
register.filter("carriers", carriers)


@register.simple_tag(takes_context=True)
def collect(context: template.Context, news: Any, others: Any = (), *, worded: bool = False) -> str:
    """The button that adds an event to the reader's briefing, with `others` of its story under it.

    It names the headlines that the page shows, so that those are the ones that the briefing gets.
    """
    request = context["request"]
    if not request.user.is_authenticated:
        return ""
    shown = [_shown(news), *map(_shown, others)][:MOST_SHOWN]
    if not hasattr(request, "collector"):
        request.collector = Collector(request, context["stream"])
    is_in = all(each.event in request.collector.events for each in shown)
    # A week's page has a thousand of these, and `format_html` would take twice as long.
    return SafeString(
        f'<button class="collect {"small" if worded else "bare"}" form="collect"'
        f' name="{"remove" if is_in else "add"}" value="{escape(_as_json(shown))}"'
        f' aria-pressed="{str(is_in).lower()}" aria-label="Add to briefing"'
        f' title="Add to your briefing, or take it out">{_WORDS if worded else ""}</button>'
    )


@register.simple_tag(takes_context=True)
def collect_story(context: template.Context, card: StoryCard) -> str:
    """The story's main development, with the largest of the others in the order of time."""
    others = [each for each in major_developments(card.developments) if each is not card.main]
    largest = sorted(others, key=lambda each: each.reach, reverse=True)[: MOST_SHOWN - 1]
    in_order = [each.described for each in others if each in largest]
    return collect(context, card.main.described, in_order, worded=True)


@register.simple_tag(takes_context=True)
def collect_found(context: template.Context, story: FoundGroup) -> str:
    """A story among search results. One without a name stands under its first event's headline."""
    events: list[Any] = list(story.events)
    if story.quoted and story.quoted.event not in [each.id for each in events]:
        events.insert(0, story.quoted)
    return collect(context, events[0], events[1:]) if events else ""


@register.inclusion_tag("briefings/problems.html")
def problems(outcome: SaveOutcome, *parts: str) -> dict[str, Any]:
    """What kept one of the editor's fields from being saved."""
    name = "-".join(parts)
    return {
        "clash": outcome.clashes.get(name),
        "error": outcome.errors.get(name),
        "other": outcome.briefing.saved_by,
    }


def _shown(news: Any) -> Shown:
    """Takes a card, a description, a search result or a watch's finding."""
    if isinstance(news, FoundArticle):
        return Shown(news.event, news.event_headline, "")
    headline = getattr(news.headline, "text", news.headline)
    return Shown(getattr(news, "event", None) or news.id, headline, news.language)
