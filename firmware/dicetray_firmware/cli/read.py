import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dicetray_firmware.cli.faults import FAULT, complain, is_users_fault
from dicetray_firmware.cli.options import data_folder, data_option, dice_option, json_option, print_json
from dicetray_firmware.cli.progress import progress_line

if TYPE_CHECKING:
    from dicetray_vision import Picture, Reader, Reading


@dataclass(frozen=True)
class _Result:
    picture: "Picture"
    reading: "Reading"
    ms: float
    t: float | None = None


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=click.Path(readable=False))
@dice_option
@data_option
@click.option(
    "--draw",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also save each picture here, with its reading drawn on it.",
)
@json_option
def read(files: tuple[str, ...], dice: str, data: Path | None, draw: Path | None, as_json: bool) -> int:
    """Read the dice in pictures, or each throw of a video.

    \b
    Examples:
      dicetray read throw.jpg --draw marked
      dicetray read evening.mp4 --dice moguls
    """
    from dicetray_vision import Reader

    reader = Reader(dice, data_folder(data))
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


def _results(path: Path, reader: "Reader") -> Iterator[_Result]:
    from dicetray_vision import Reading, Rest, Watcher, load_picture, video_frames
    from dicetray_vision.files import is_video

    if not is_video(path):
        picture = load_picture(path)
        began = time.perf_counter()
        yield _Result(picture, reader.read(picture), (time.perf_counter() - began) * 1000)
        return
    watcher = Watcher(reader)
    with progress_line() as show:
        for t, frame in video_frames(path):
            show(f"Watching, at {t:.0f} s")
            began = time.perf_counter()
            for sight in watcher.see(frame, t):
                if isinstance(sight, Rest) and sight.landed:
                    ms = (time.perf_counter() - began) * 1000
                    sure = all(die.sure and not die.cocked for die in sight.landed)
                    show("")
                    yield _Result(frame, Reading(sight.dice, sure), ms, t)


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
    """Never one of the inputs, nor the drawing of a namesake from another folder."""
    stem = source.stem + ("" if t is None else f"-{t:06.2f}s")
    path, copy = folder / f"{stem}.jpg", 1
    while path.resolve() in taken:
        copy += 1
        path = folder / f"{stem}-{copy}.jpg"
    taken.add(path.resolve())
    return path


def _save_drawing(path: Path, result: _Result) -> None:
    import cv2

    from dicetray_vision import draw_reading

    path.write_bytes(cv2.imencode(".jpg", draw_reading(result.picture, result.reading))[1].tobytes())
