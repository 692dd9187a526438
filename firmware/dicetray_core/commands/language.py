"""The catalogues, for a page to translate with."""

from dicetray_core.command_table import Steps, command, slowly
from dicetray_core.languages import ENGLISH, LANGUAGES, translations
from dicetray_core.roles import Role


@command("GET /page/language", Role.WATCHER)
def language(wanted: str = "") -> Steps[object]:
    """The first that there is of these languages, which are as a browser lists them, with commas between."""
    plain = (each.partition("-")[0].lower() for each in wanted.split(","))
    chosen = next((each for each in plain if each in LANGUAGES), ENGLISH)
    return slowly(lambda: {"language": chosen, "offered": LANGUAGES, "translations": translations(chosen)})
