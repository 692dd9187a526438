"""Reading the same pictures with an earlier release, whose code and weights come from the git history."""

import io
import json
import os
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path

from dicetray_training.caching import HERE, fingerprint
from dicetray_training.evaluation.exams import Exam
from dicetray_training.evaluation.outcomes import Outcome
from dicetray_vision import Die, Reading

RELEASES = ("a717410", "2a0322d")
PROGRAM = """
import json, sys, time
from functools import cache
from pathlib import Path
from dicetray_vision import Reader, load_picture

reader_of = cache(Reader)
for path, kind in json.load(sys.stdin):
    reader, picture, began = reader_of(kind), load_picture(Path(path)), time.process_time()
    reading = reader.read(picture)
    dice = [(d.face, float(d.confidence), list(map(float, d.box)), bool(d.sure)) for d in reading.dice]
    print(json.dumps([dice, bool(reading.sure), 1000 * (time.process_time() - began)]))
"""
"""It uses only what every release's manual shows."""


def outcomes_of_releases(exams: Sequence[Exam], work: Path) -> dict[str, list[Outcome]]:
    """Of those whose commits this clone holds. The readings are cached."""
    return {release: found for release in RELEASES if (found := _outcomes(release, exams, work))}


def _outcomes(release: str, exams: Sequence[Exam], work: Path) -> list[Outcome]:
    folder, jobs = (work / "releases" / release).resolve(), [(str(each.path), each.kind) for each in exams]
    if not folder.is_dir():
        archive = subprocess.run(
            ["git", "archive", release, "vision", "models"], cwd=HERE.parents[1], capture_output=True
        )
        if archive.returncode:
            return []
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
    if not (cached := folder / f"readings-{fingerprint(more=jobs)}.jsonl").exists():
        own_code = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join([str(folder / "vision"), str(folder / "models")]),
        }
        command = [sys.executable, "-c", PROGRAM]
        cached.write_text(subprocess.check_output(command, input=json.dumps(jobs), env=own_code, text=True))
    rows = map(json.loads, cached.read_text().splitlines())
    return [
        Outcome(exam, Reading(tuple(Die(*die) for die in dice), sure), ms)
        for exam, (dice, sure, ms) in zip(exams, rows, strict=True)
    ]
