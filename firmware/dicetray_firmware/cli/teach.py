from dataclasses import asdict
from pathlib import Path

import click

from dicetray_core.settings import load_settings
from dicetray_core.settings.calibration import load_area
from dicetray_firmware.cli.faults import FAULT, complain
from dicetray_firmware.cli.options import data_option, dice_option, json_option, print_json, print_result
from dicetray_firmware.cli.progress import progress_line
from dicetray_firmware.devices.camera import CameraLost
from dicetray_firmware.devices.cameras import fixed_source, lit, open_camera
from dicetray_firmware.host.playing_tray import PlayingTray, TraysCamera, tell_of_changes
from dicetray_vision import (
    Die,
    Lesson,
    Reader,
    Rest,
    Teacher,
    VisionError,
    Watcher,
    load_picture,
    undo_teaching,
)

SHOWINGS = 5
LIKELY = 0.1
"""The chance from which an account of a rest may count in a lesson."""
MOST_PICTURES = 200
_NOT_PICTURES = {".db", ".ini", ".json", ".jsonl", ".md", ".txt", ".xmp", ".aae"}


@click.command()
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@dice_option
@click.option("--camera", metavar="SOURCE", help="pi, a webcam's number or a video. [default: from settings]")
@click.option("--undo", is_flag=True, help="Forget the last lesson, or the corrections made since it.")
@data_option
@json_option
def teach(folder: Path | None, dice: str, camera: str | None, undo: bool, data: Path, as_json: bool) -> int:
    """Teach the tray your own set of dice or bones.

    With no FOLDER, the camera asks to be shown each face five times. A FOLDER holds one subfolder of
    pictures for each face, named after it; every die in a picture shows that face.

    \b
    Examples:
      dicetray teach --dice astragali --camera 0
      dicetray teach my-moguls --dice moguls
      dicetray teach --undo --dice moguls
    """
    if sum([folder is not None, camera is not None, undo]) > 1:
        raise click.UsageError("give only one of FOLDER, --camera and --undo")
    if undo:
        undone = undo_teaching(dice, data)
        tell_of_changes(data)
        words = "Undone." if undone else f"Nothing has been taught for --dice {dice}."
        print_result({"undone": undone}, words, as_json)
        return 0
    lesson = _from_folder(folder, dice, data) if folder else _from_camera(camera, dice, data)
    tell_of_changes(data)
    if as_json:
        print_json(asdict(lesson))
    elif lesson.accepted:
        click.echo(lesson.summary)
    if not lesson.accepted:
        complain(lesson.summary)
    return 0 if lesson.accepted else FAULT


def _from_folder(folder: Path, kind: str, data: Path) -> Lesson:
    teacher = Teacher(kind, data)
    subfolders = {path.name.strip().lower(): path for path in folder.iterdir() if path.is_dir()}
    if missing := [face for face in teacher.faces if face not in subfolders]:
        raise click.UsageError(f"{folder} has no subfolder for {', '.join(missing)} (with --dice {kind})")
    pictures = [(face, path) for face in teacher.faces for path in _pictures_in(subfolders[face])]
    with progress_line() as show:
        for number, (face, path) in enumerate(pictures, 1):
            show(f"Looking at picture {number} of {len(pictures)}")
            try:
                if not teacher.show(load_picture(path), face):
                    raise VisionError(f"{path}: no die found, so it is left out")
            except VisionError as error:
                show("")
                complain(error)
        show("Learning")
        return teacher.finish()


def _pictures_in(folder: Path) -> list[Path]:
    files = [path for path in sorted(folder.iterdir()) if path.is_file() and not path.name.startswith(".")]
    pictures = [path for path in files if path.suffix.lower() not in _NOT_PICTURES]
    if len(pictures) > MOST_PICTURES:
        raise click.UsageError(f"{folder} has more than {MOST_PICTURES} pictures; five will do")
    return pictures


def _from_camera(source: str | None, kind: str, data: Path) -> Lesson:
    if source in ("virtual", "none"):
        raise click.UsageError(f"--camera {source} cannot be shown your dice: give pi, or 0 for a webcam")
    settings, tray = load_settings(data), PlayingTray.find(data)
    if not (source := source or (tray and tray.fixed_source) or fixed_source(settings)):
        raise click.UsageError("there is no Pi camera: give a FOLDER of pictures, or --camera 0 for a webcam")
    teacher = Teacher(kind, data)
    watcher = Watcher(Reader(kind, data, area=load_area(data, source, settings)))
    with (
        lit(settings),
        TraysCamera(tray) if tray and tray.has_camera(source) else open_camera(source, settings) as camera,
    ):
        click.echo(f"Empty the tray. Then {_ask(teacher.faces[0], 0)}", err=True)
        faces, shown = list(teacher.faces), 0
        for seen in camera.frames():
            if isinstance(seen, CameraLost):
                raise click.ClickException(f"{seen.reason}; nothing was taught")
            for sight in watcher.see(seen[1], seen[0]):
                if isinstance(sight, Rest) and (laid := _laid(sight)):
                    for die in laid:
                        teacher.add(die, faces[0])
                    shown += len(laid)
                    if shown >= SHOWINGS:
                        faces, shown = faces[1:], 0
                    if not faces:
                        return teacher.finish()
                    click.echo(f"Take them out, and {_ask(faces[0], shown)}", err=True)
    raise click.ClickException(f"the video ended before {faces[0]} was shown {SHOWINGS} times")


def _laid(rest: Rest) -> tuple[Die, ...]:
    """Dice that are not taught yet may be taken for none, so the fullest likely account counts."""
    likely = (each.landed for each in rest.accounts if each.chance > LIKELY)
    return max(likely, key=len, default=rest.landed)


def _ask(face: str, shown: int) -> str:
    return f"lay dice in with {face.upper()} up ({shown} of {SHOWINGS} seen)."
