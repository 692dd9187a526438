"""A Hypothesis strategy that spoils sample files: by words, lines and bytes, and by sheer length."""

import re
from collections.abc import Sequence

from hypothesis import strategies as st

_MARKS = (
    " \t\r\n\0\x0b\x1a\x1b\x85\xa0\u2028\u200b\u202e\ufeff\u0301\ud800#,;:=.[]{}\"'\\-+_\u0663\xb2\u0130\xdf"
)
_NUMBERS = ("0", "-1", "1e9", "nan", "inf", "1,000", "1.5", "1000000000", "9" * 30)
_WORDS = ("auto", "hold", "team", "team Ann:", "keep", "join", "join team Red:", "leave", "Zo\xeb", "1 ")
_ENCODINGS = ("utf-8",) * 8 + ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_TIMES = (1,) * 100 + (2, 3, 13, 65, 400, 4000, 9000, 11_000)
_MOST_CHARACTERS = 300_000


def mangled(samples: Sequence[str]) -> st.SearchStrategy[bytes]:
    known_lines = sorted({line for sample in samples for line in sample.splitlines(keepends=True)})
    known_words = sorted({word for line in known_lines for word in re.findall(r"\w+", line)})
    words = st.one_of(
        st.sampled_from(["", *known_words]),
        st.sampled_from([*_MARKS, *_NUMBERS, *_WORDS]),
        st.text(max_size=6),
    )
    new_lines = st.lists(words, max_size=5).map(lambda some: " ".join(some) + "\n")
    by_word = st.tuples(st.just(r"\b"), words)
    by_line = st.tuples(st.just(r"(?<=\n)"), st.sampled_from(["", *known_lines]) | new_lines)
    edits = st.tuples(by_word | by_line, st.sampled_from(_TIMES), st.integers(0, 255), st.booleans())
    tears = st.tuples(st.sampled_from([False] * 5 + [True]), st.integers(0, 999), st.binary(max_size=8))

    @st.composite
    def files(draw: st.DrawFn) -> bytes:
        text = draw(st.sampled_from(samples))
        for (boundary, filling), times, place, replaces in draw(st.lists(edits, min_size=1, max_size=4)):
            pieces = re.split(boundary, text)
            place %= len(pieces)
            pieces[place : place + replaces] = [filling * times]
            text = "".join(pieces)[:_MOST_CHARACTERS]
        encoding = draw(st.sampled_from(_ENCODINGS))
        data = text.encode(encoding, "replace" if encoding == "cp1252" else "surrogatepass")
        torn, place, noise = draw(tears)
        place %= len(data) + 1
        return data[:place] + noise + data[place + 3 :] * bool(noise) if torn else data

    return files()
