import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import click
from PIL import Image

from dicetray_firmware.cli.faults import FAULT, complain, is_users_fault
from dicetray_firmware.cli.options import FOLDER, data_option, dice_option, json_option, print_json
from dicetray_firmware.cli.progress import progress_line
from dicetray_vision import Picture, Reader, Reading, Rest, draw_reading, load_picture
from dicetray_vision.files import is_video
from dicetray_vision.reports.drawing import draw_decision
from dicetray_vision.throws.decision import Decision

DRAWING_COMMENT = b"drawn by dicetray read"


@dataclass(frozen=True)
class _Result:
    picture: Picture
    reading: Reading
    ms: float
    t: float | None = None
    decision: Decision | None = None


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=click.Path(readable=False))
@dice_option
@data_option
@click.option(
    "--draw",
    type=FOLDER,
    metavar="DIR",
    help="Also save each picture here, with its reading drawn on it, and for a throw the reasons.",
)
@json_option
def read(files: tuple[str, ...], dice: str, data: Path, draw: Path | None, as_json: bool) -> int:
    """Read the dice in pictures, or each throw of a video or a fault report.

    A face with ? after it is a guess, and (cocked) follows a die that leans or lies on another. A reading
    is (not sure) if it has either, or if something else may be a die. Only six-sided dice are read.

    \b
    Examples:
      dicetray read throw.jpg --draw marked
      dicetray read evening.mp4 --dice moguls
    """
    reader = Reader(dice, data)
    if reader.warning:
        complain(reader.warning)
    if draw:
        draw.mkdir(parents=True, exist_ok=True)
    status, taken = 0, {Path(file).resolve() for file in files}
    for file in files:
        try:
            for result in _results(Path(file), reader):
                (_print_json if as_json else _print_line)(file, result)
                if draw:
                    _save_drawing(_free_path(draw, Path(file), result.t, taken), result)
        except Exception as error:
            if not is_users_fault(error):
                raise
            complain(error)
            status = FAULT
    return status


def _results(path: Path, reader: Reader) -> Iterator[_Result]:
    if is_video(path) or path.suffix.lower() == ".zip":
        result = None
        for result in _watched(path, reader) if is_video(path) else _replayed(path):
            yield result
        if result is None:
            complain(f"{path}: no throw was seen; dice that lie there from the start are none")
    else:
        picture = load_picture(path)
        began = time.perf_counter()
        yield _Result(picture, reader.read(picture), (time.perf_counter() - began) * 1000)


def _watched(path: Path, reader: Reader) -> Iterator[_Result]:
    # These are imported here, as `Report` is below, because they would slow the reading of a picture.
    from dicetray_firmware.devices.video import steady_frames
    from dicetray_vision.reports.recorder import Recorder

    watcher = Recorder(reader)
    with progress_line() as show:
        for t, frame in steady_frames(path):
            show(f"Watching, at {t:.0f} s")
            began = time.perf_counter()
            for sight in watcher.see(frame, t):
                if isinstance(sight, Rest) and sight.landed:
                    show("")
                    ms = (time.perf_counter() - began) * 1000
                    yield _Result(frame, _reading(sight), ms, t, watcher.decision)


def _replayed(path: Path) -> Iterator[_Result]:
    from dicetray_vision.reports.report import Report

    report = Report.read(path)
    for sight, decision in report.replay():
        if isinstance(sight, Rest) and sight.landed and decision:
            yield _Result(report.picture(decision.change.seen), _reading(sight), 0, sight.t, decision)


def _reading(rest: Rest) -> Reading:
    return Reading(rest.dice, all(die.sure and not die.cocked for die in rest.landed))


def _print_json(file: str, result: _Result) -> None:
    dice = [
        {
            "face": die.face,
            "confidence": round(die.confidence, 4),
            "box": [round(side) for side in die.box],
            "sure": die.sure,
            "cocked": die.cocked,
        }
        for die in result.reading.dice
    ]
    when = {} if result.t is None else {"t": round(result.t, 3)}
    print_json({"file": file, **when, "sure": result.reading.sure, "ms": round(result.ms, 2), "dice": dice})


def _print_line(file: str, result: _Result) -> None:
    faces = [die.face + "?" * (not die.sure) + " (cocked)" * die.cocked for die in result.reading.dice]
    when = "" if result.t is None else f" at {result.t:.1f} s"
    doubt = "" if result.reading.sure else "  (not sure)"
    click.echo(f"{click.format_filename(file)}{when}: {' '.join(faces) or 'no dice'}{doubt}")


def _free_path(folder: Path, source: Path, t: float | None, taken: set[Path]) -> Path:
    """Choose a path for a drawing. A drawing from an earlier run may be replaced, but no other file."""
    stem = source.stem + ("" if t is None else f"-{t:06.2f}s")
    paths = (folder / f"{stem}{f'-{copy}' * (copy > 1)}.jpg" for copy in count(1))
    path = next(each for each in paths if each.resolve() not in taken and _may_be_replaced(each))
    taken.add(path.resolve())
    return path


def _may_be_replaced(path: Path) -> bool:
    with suppress(OSError, Image.DecompressionBombError), Image.open(path) as image:
        return bool(image.info.get("comment") == DRAWING_COMMENT)
    return not (path.exists() or path.is_symlink())


def _save_drawing(path: Path, result: _Result) -> None:
    picture = draw_decision(result.picture, result.decision) if result.decision else result.picture
    Image.fromarray(draw_reading(picture, result.reading)[..., ::-1]).save(
        path, quality=95, comment=DRAWING_COMMENT
    )
