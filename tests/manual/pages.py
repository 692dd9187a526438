"""The manual as the tests see it: its code blocks, its inline code, its links and its headings."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

REPO = Path(__file__).parents[2]
PAGES = [REPO / "README.md", *sorted(REPO.glob("docs/*.md")), *sorted(REPO.glob("[a-z]*/README.md"))]


@dataclass(frozen=True)
class Block:
    page: Path
    language: str
    text: str


def name(page):
    return page.relative_to(REPO).as_posix()


@cache
def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def blocks(language=None, pages=PAGES):
    return [
        Block(page, token.info, token.content)
        for page in pages
        for token in _tokens(page)
        if token.type in ("fence", "code_block") and language in (None, token.info)
    ]


def inline_code(page):
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def links(page):
    marked = [token.attrs[key] for token in _inline(page) for key in ("href", "src") if key in token.attrs]
    html = [token.content for token in _tokens(page) + _inline(page) if token.type.startswith("html")]
    return marked + re.findall(r'(?:href|src)="(.*?)"', "".join(html))


def anchors(page):
    """As GitHub makes them."""
    tokens = _tokens(page)
    headings = [tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open"]
    titles = ["".join(child.content for child in heading.children) for heading in headings]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def flags(command):
    return {flag for each in command.params for flag in each.opts if flag.startswith("-")} | {"--help"}


def help_examples(command):
    return re.findall(r"^ *(dicetray\b.*)", command.help.partition("Example")[2], re.MULTILINE)
