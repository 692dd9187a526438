from pathlib import Path

import pytest

from tests.public_names import listing

PROMISED = Path(__file__).with_name("public_names.txt").read_text(encoding="utf-8")


def lines_only_in(text, other):
    return [line for line in text.splitlines() if line not in other.splitlines() and not line.startswith("#")]


def fail_for(lines, why):
    if lines:
        pytest.fail("\n  ".join([why, *lines]), pytrace=False)


def test_nothing_that_was_promised_is_gone_or_changed():
    fail_for(
        lines_only_in(PROMISED, listing()),
        "People's programs and scripts rely on these, and they were promised for good. Keep each working,"
        " beside its successor if it has one. Only if every old use still works, as with a new optional"
        " argument, run `make public-names`.",
    )


def test_nothing_becomes_public_by_accident():
    fail_for(
        lines_only_in(listing(), PROMISED),
        "These are new, and once released must work for good. Make each private, or promise it with"
        " `make public-names`.",
    )
