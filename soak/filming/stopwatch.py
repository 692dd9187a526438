"""Timing a throw inside the page, from its rest in the camera's own video to its score."""

from dataclasses import replace

from soak.filming.films import RATE, Film

PATCH_PIXELS = 6

# Notes when the patch flips in the camera's own video, and when a throw's score has been drawn.
STOPWATCH = """async () => {
    const { video } = await import("./static/viewfinder.js");
    const { on } = await import("./static/link.js");
    const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    window.timed = { rests: [], scores: [], frames: [] };
    const look = () => {
        if (timed.stopped) return;
        video.requestVideoFrameCallback(look);
        const now = Date.now();
        pen.drawImage(video, 2, 2, 1, 1, 0, 0, 1, 1);
        const white = pen.getImageData(0, 0, 1, 1).data[0] > 128;
        if (white !== (timed.rests.length % 2 === 1)) timed.rests.push(now);
        timed.frames.push(now);
    };
    video.requestVideoFrameCallback(look);
    let thrown = false;
    on("event", ({ event }) => (thrown ||= event === "throw"));
    on("change", () => {
        if (thrown) requestAnimationFrame(() => timed.scores.push(Date.now()));
        thrown = false;
    });
}"""


def with_patch(film: Film) -> Film:
    """A corner of the picture flips between black and white in the frame at which each throw rests."""
    frames = [frame.copy() for frame in film.frames]
    for number, frame in enumerate(frames):
        rested = sum(round(throw.rest * RATE) <= number for throw in film.throws)
        frame[:PATCH_PIXELS, :PATCH_PIXELS] = 255 * (rested % 2)
    return replace(film, frames=frames)
