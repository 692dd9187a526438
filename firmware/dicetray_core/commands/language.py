"""The catalogues, for a page to translate with."""

from dicetray_core.command_table import Steps, command, slowly
from dicetray_core.languages import ENGLISH, LANGUAGES, translations
from dicetray_core.roles import Role


@command("GET /page/language", Role.WATCHER)
def language(wanted: str = "") -> Steps[object]:
    """Give the catalogue of the first language in `wanted` that has one. `wanted` is like "de-AT,en"."""
    plain = (each.partition("-")[0].lower() for each in wanted.split(","))
    chosen = next((each for each in plain if each in LANGUAGES), ENGLISH)
    return slowly(lambda: for_a_page(chosen))


def for_a_page(code: str) -> object:
    return {"language": code, "offered": LANGUAGES, "translations": translations(code)}
