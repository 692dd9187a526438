"""A game's settings, in words for a page."""

from typing import Any

from dicetray_messages import joined, say, term
from dicetray_scorer import Rules
from dicetray_scorer.options import Option


def settings_of(rules: Rules) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "value": value,
            "default": default,
            "about": about,
            "title": option.title,
            "choice_titles": option.choice_titles,
        }
        for option, (name, value, default, about, _) in zip(
            rules.declared.options, rules.settings(), strict=True
        )
    ]


def house_rules_of(rules: Rules) -> list[dict[str, str]]:
    """The settings that differ from the standard game."""
    return [
        {"name": name, "value": value, "text": _house_rule(option, value)}
        for option, (name, value, default, *_) in zip(rules.declared.options, rules.settings(), strict=True)
        if value != default
    ]


def name_in_words(option: Option) -> str:
    """A setting's name in words. Its title is not used: "no 1 and 4" would run into the figure after it."""
    words = option.name.replace("_", " ")
    return option.title if option.title == words else term("setting", words)


def _house_rule(option: Option, value: str) -> str:
    setting = name_in_words(option)
    if value == "false":
        # Translators: a house rule that turns a setting off, as in "no roll off".
        return say("no {setting}", setting=setting)
    if value.isdecimal():
        return say("{name} {value:,}", name=setting, value=int(value))
    return joined(" ", [setting, "" if value == "true" else option.choice_titles.get(value, value)])
