"""The program's entry. It imports next to nothing, so that Ctrl-C is clean from the first moment."""

import os
import signal
import sys

from dicetray_firmware import INTERRUPTED


def main() -> int:
    interruptions: list[int] = []

    def interrupt(number: int, _: object) -> None:
        interruptions.append(number)
        raise KeyboardInterrupt

    # Some webcams take minutes to open on Windows without this. It must be set before OpenCV is imported.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    heeded = signal.getsignal(signal.SIGINT) is not signal.SIG_IGN  # A shell's background job ignores it.
    try:
        if heeded:
            signal.signal(signal.SIGINT, interrupt)
        from dicetray_firmware import cli

        return cli.main()
    except BaseException:
        # Any exception may stand for Ctrl-C: onnxruntime, while it loads, turns that into an ImportError.
        if interruptions:
            return INTERRUPTED
        raise
    finally:
        if heeded:
            signal.signal(signal.SIGINT, signal.SIG_DFL)


if __name__ == "__main__":
    sys.exit(main())
