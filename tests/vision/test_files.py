import io
import struct
import zlib

import av
import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from dicetray_vision import VisionError, load_picture, video_frames

PICTURE = np.zeros((40, 60, 3), np.uint8)
PICTURE[:20, :30] = (250, 120, 20)


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def rgb():
    return Image.fromarray(PICTURE[..., ::-1])


def test_exif_rotation_is_applied():
    exif = Image.Exif()
    exif[0x0112] = 6
    loaded = load_picture(saved(rgb().rotate(90, expand=True), exif=exif))
    assert (loaded == PICTURE).all()


@pytest.mark.parametrize("mode, kind", [("RGBA", "PNG"), ("P", "GIF"), ("CMYK", "TIFF"), ("RGB", "BMP")])
def test_other_modes_give_the_same_picture(mode, kind):
    image = rgb().quantize() if mode == "P" else rgb().convert(mode)
    assert (load_picture(saved(image, kind)) == PICTURE).all()


def test_sixteen_bits_in_colour_and_grey():
    assert (load_picture(cv2.imencode(".png", PICTURE.astype(np.uint16) * 257)[1].tobytes()) == PICTURE).all()
    ramp = np.tile(np.arange(0, 4096, 64, dtype=np.uint16), (4, 1))
    assert len(np.unique(load_picture(cv2.imencode(".png", ramp)[1].tobytes()))) == 64


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_a_huge_picture_is_refused_from_its_header(side):
    data = bytearray(saved(rgb()))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(VisionError, match="120 megapixels"):
        load_picture(bytes(data))


@pytest.mark.parametrize("load", [load_picture, video_frames])
@pytest.mark.parametrize(
    "content, cause", [(None, "no such file"), (b"", "empty"), (b"dice" * 99, "damaged")]
)
def test_a_bad_file_is_named(tmp_path, load, content, cause):
    path = tmp_path / "bad.mp4"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(VisionError, match=rf"bad\.mp4.*{cause}"):
        load(path)


def test_a_picture_cut_short_is_refused():
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (99, 99, 3), np.uint8))
    with pytest.raises(VisionError, match="cut short"):
        load_picture(saved(noise, "JPEG")[:2000])


def test_a_video_has_its_own_times_and_says_when_it_breaks_off(tmp_path):
    path, rng = tmp_path / "film.avi", np.random.default_rng(0)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for _ in range(80):
        writer.write(rng.integers(0, 255, (48, 64, 3), np.uint8))
    writer.release()
    assert [t for t, _ in video_frames(path)] == pytest.approx(np.arange(80) / 10)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(VisionError, match="cut short"):
        list(video_frames(path))


def test_a_heic_opens_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = rgb().resize((240, 160), Image.Resampling.NEAREST).rotate(90, expand=True)
    sideways.info["exif"] = exif.tobytes()
    pillow_heif.register_heif_opener()
    heic = saved(sideways, "HEIF", quality=95)
    assert heic[4:12] == b"ftypheic"
    assert abs(load_picture(heic)[2::4, 2::4] - PICTURE.astype(int)).mean() < 3
    with pytest.raises(VisionError, match="damaged"):
        load_picture(heic[:-40])


def test_the_picture_of_a_50_megapixel_sensor_opens():
    assert load_picture(saved(Image.new("L", (8160, 6144)), "JPEG")).shape == (6144, 8160, 3)


@pytest.mark.parametrize("quarters, matrix", [(1, (0, 1, -1, 0)), (2, (-1, 0, 0, -1)), (3, (0, -1, 1, 0))])
def test_a_phones_hdr_clip_is_turned_upright(tmp_path, quarters, matrix):
    path, stored = tmp_path / "clip.mov", np.ascontiguousarray(np.rot90(PICTURE, quarters))
    with av.open(path, "w") as clip:
        stream = clip.add_stream("libx264", 30, {"color_trc": "arib-std-b67", "color_primaries": "bt2020"})
        stream.height, stream.width, stream.pix_fmt = *stored.shape[:2], "yuv420p10le"
        clip.mux(stream.encode(av.VideoFrame.from_ndarray(stored, "bgr24")) + stream.encode())
    data = bytearray(path.read_bytes())
    at, (a, b, c, d) = data.index(b"tkhd") + 44, (each << 16 for each in matrix)
    data[at : at + 20] = struct.pack(">5i", a, b, 0, c, d)
    path.write_bytes(data)
    ((_, frame),) = video_frames(path)
    assert abs(frame - PICTURE.astype(int)).mean() < 6


def test_a_clip_whose_title_is_not_utf_8_opens(tmp_path):
    with av.open(path := tmp_path / "clip.mov", "w") as clip:
        clip.metadata["title"] = "Wuerfel"
        stream = clip.add_stream("libx264", 30)
        stream.height, stream.width = PICTURE.shape[:2]
        clip.mux(stream.encode(av.VideoFrame.from_ndarray(PICTURE, "bgr24")) + stream.encode())
    path.write_bytes(path.read_bytes().replace(b"Wuerfel", "Würfeln".encode("latin-1")))
    assert len(list(video_frames(path))) == 1


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_that_lacks_only_its_end_marker_opens(progressive):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (99, 99, 3), np.uint8))
    jpeg = saved(noise, "JPEG", progressive=progressive)
    assert (load_picture(jpeg[:-2]) == load_picture(jpeg)).all()
    for cut in (40, 400, 4000):
        with pytest.raises(VisionError, match="cut short"):
            load_picture(jpeg[:-cut])


def test_a_video_whose_sound_outlasts_its_picture_is_whole(tmp_path):
    rng = np.random.default_rng(0)
    with av.open(str(path := tmp_path / "film.mkv"), "w") as film:
        picture, sound = film.add_stream("mjpeg", 10, width=64, height=48), film.add_stream("pcm_s16le", 8000)
        picture.pix_fmt = "yuvj420p"
        for number in range(40):
            frame = av.VideoFrame.from_ndarray(rng.integers(0, 255, (48, 64, 3), np.uint8))
            frame.pts = number
            film.mux(picture.encode(frame))
        for second in range(10):
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), layout="mono")
            silence.sample_rate, silence.pts = 8000, 8000 * second
            film.mux(sound.encode(silence))
    assert len(list(video_frames(path))) == 40
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    with pytest.raises(VisionError, match="cut short"):
        list(video_frames(path))
