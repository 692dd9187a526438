"""Checks the browser features that the page uses against MDN's compatibility data, which npm fetches.

It goes by names alone. A member such as `.timeout` passes if any interface has long had one of that name,
unless it follows the name of its interface, as in `AbortSignal.timeout`.
"""

import json
import re
import subprocess
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

STATIC = Path(__file__).parents[1] / "dicetray_firmware" / "web" / "static"
OLDEST = {"safari_ios": 15.4, "chrome_android": 108, "firefox": 132}
OPTIONAL = {
    ".wakeLock": "it is called with ?., and the page says when it is missing",
    "navigator.wakeLock": "the same",
    "user-select": "text may be selected while the playing area is drawn",
    "overscroll-behavior": "the page behind a dialog may scroll",
    "resize": "a phone has no handle to resize a text box by",
}
"""What an older browser may lack, and why that does no harm."""

Entry = dict[str, Any]


def compatibility_data() -> Entry:
    with TemporaryDirectory() as folder:
        command = ["npm", "pack", "--silent", "@mdn/browser-compat-data"]
        packed = subprocess.check_output(command, cwd=folder, text=True).strip()
        with tarfile.open(Path(folder, packed)) as archive:
            file = archive.extractfile("package/data.json")
            assert file
            data: Entry = json.load(file)
            return data


def is_old_enough(entry: Entry) -> bool:
    def supports(statement: Entry, oldest: float) -> bool:
        added = str(statement["version_added"]).lstrip("≤")
        plain = not {"prefix", "flags", "alternative_name"} & set(statement)
        return plain and added[0].isdigit() and float(added) <= oldest

    support = entry["__compat"]["support"]
    statements = {
        name: [support[name]] if isinstance(support[name], dict) else support[name] for name in OLDEST
    }
    return all(any(supports(each, OLDEST[name]) for each in statements[name]) for name in OLDEST)


def features(data: Entry) -> Iterator[tuple[str, Entry]]:
    """Each under the spelling by which it shows in the source."""
    builtins = data["javascript"]["builtins"]
    for interface, entry in (data["api"] | builtins | builtins["Intl"]).items():
        if interface[0].isupper() or "__compat" in entry:
            yield interface, entry
        for member, own in entry.items():
            if isinstance(own, dict) and "__compat" in own:
                name = member.removesuffix("_static")
                yield from ((spelling, own) for spelling in (f".{name}", f"{interface}.{name}"))
    css = data["css"]
    yield from css["properties"].items()
    yield from ((f":{name}", entry) for name, entry in css["selectors"].items())
    yield from ((f"@{name}", entry) for name, entry in css["at-rules"].items())
    yield from ((f"{name}(", entry) for name, entry in (css["types"] | css["types"]["color"]).items())
    lengths = css["types"]["length"]
    yield from (
        (f"1{unit}", lengths["container_query_length_units"]) for unit in ("cqw", "cqh", "cqi", "cqb")
    )
    yield from ((f"1{unit}", lengths["viewport_percentage_units_dynamic"]) for unit in ("dvh", "dvw"))
    yield from ((f"1{unit}", lengths[unit]) for unit in ("lh", "rlh", "cap"))


def spellings(path: Path) -> set[str]:
    text = re.sub(r"(?s)/\*.*?\*/|(?m:(?:^|\s)//[^\n]*)", "", path.read_text("utf-8"))
    if path.suffix == ".css":
        units = (f"1{unit}" for unit in re.findall(r"\d([a-z]+)\b", text))
        return {*re.findall(r"[a-z-]+(?=: )|[:@][a-z-]+|[a-z-]+\(", text), *units}
    code = re.sub(r'"(?:\\.|[^"\\\n])*"', '""', text)
    calls = re.findall(r"\.\w+(?=(?:\?\.)?\()|\.wakeLock", code)
    return {*calls, *re.findall(r"\b[A-Z]\w+\.\w+", code), *re.findall(r"(?<=new )[A-Z]\w+", code)}


def main() -> int:
    data, entries = compatibility_data(), defaultdict[str, list[Entry]](list)
    for spelling, entry in features(data):
        entries[spelling] += [entry] if "__compat" in entry else []
    used = {
        (path.name, each) for path in STATIC.glob("*.[cj]*s") for each in spellings(path) if entries[each]
    }
    scripts = "".join(path.read_text("utf-8") for path in STATIC.glob("*.js"))
    ours = {f".{name}" for name in re.findall(r"(?:function|const|let) (\w+)", scripts)}
    too_new = [
        f"{file}: {name}"
        for file, name in sorted(used)
        if name not in {*OPTIONAL, *ours} and not any(map(is_old_enough, entries[name]))
    ]
    print(*too_new, sep="\n")
    print(
        f"{len({name for _, name in used})} features, against MDN's data {data['__meta']['version']}: ",
        end="",
    )
    print(f"{len(too_new)} too new for {OLDEST}")
    return bool(too_new)


if __name__ == "__main__":
    raise SystemExit(main())
