import doctest
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "library.md"


def test_the_manuals_examples_run():
    text = MANUAL.read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, MANUAL.name, str(MANUAL), 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted >= 5) == (0, True)
