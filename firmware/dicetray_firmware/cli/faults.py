"""The one place where a fault of the user's becomes one line on standard error."""

import errno
import sys

import click

FAULT = 2
"""The exit status. A command that goes on past a bad file calls `complain`, and returns this at the end."""

# These are given by name, because importing them would load OpenCV and gpiozero just to report a misspelt
# option.
_USERS_FAULTS = (
    ("click", "ClickException"),
    ("dicetray_scorer", "ScorerError"),
    ("dicetray_vision", "VisionError"),
    ("dicetray_core.errors", "DeviceError"),
    ("dicetray_core.store", "StoreError"),
)
_RUNTIME_ADDRESS = "https://aka.ms/vs/17/release/vc_redist.x64.exe"


def is_users_fault(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.filename is not None or error.errno in (errno.ENOSPC, errno.EDQUOT)
    return _lacks_dll(error) or any(
        isinstance(error, getattr(sys.modules.get(module), name, ())) for module, name in _USERS_FAULTS
    )


def _lacks_dll(error: object) -> bool:
    """Whether this is the error of importing onnxruntime on a Windows that has no C++ runtime."""
    return isinstance(error, ImportError) and "DLL load failed" in str(error)


def complain(problem: Exception | str) -> None:
    if isinstance(problem, click.ClickException):
        problem = problem.format_message()
    elif isinstance(problem, OSError):
        problem = f"{problem.filename or 'cannot write'}: {problem.strerror}"
    elif _lacks_dll(problem):
        problem = f"{problem} Install Microsoft's Visual C++ Redistributable: {_RUNTIME_ADDRESS}"
    line = " ".join(str(problem).split())
    click.echo("dicetray: " + "".join(char if char.isprintable() else "?" for char in line), err=True)
