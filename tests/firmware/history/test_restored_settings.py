import pytest

from dicetray_core.history import back_up, restore
from dicetray_core.history.data_files import packed, unpacked
from dicetray_core.settings import change_settings, load_settings
from dicetray_core.settings.camera_sources import StreamAddress, public_name
from tests.firmware.web.served import Served

CAMERA = "http://ann:s3c@cam/video?action=stream&user=a&pwd=s3c"
HOOK = "http://bo:s3c@home/api/webhook/dice?token=s3c"


def backup_with(folder, changes):
    change_settings(folder, changes)
    back_up(folder, file := folder.with_suffix(".sqlite"))
    return file


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (f'"{CAMERA}"', "http://cam/video?action=stream"),
        ("http://cam/video?u=a&p=s3c", "http://cam/video"),
        ('"http://cam:81/videostream.cgi?loginuse=a@b.c&loginpas=s3c&resolution=32"', "http://cam:81/videostream.cgi?resolution=32"),
        ("'http://cam/user=admin_password=s3c_channel=1'", "http://cam/"),
        ('"http://ann:my s3c?#/@cam/video"', "http://cam/video"),
        ("“http://cam/video?640x480”  # it was http://ann:s3c@old/video", "http://cam/video?640x480"),
    ],
)  # fmt: skip
def test_a_backup_holds_no_password_wherever_the_address_has_it(tmp_path, typed, kept):
    (tmp_path / "settings.toml").write_text(
        f"[camera]\nsource = {typed}\n[web]\nwebhooks = ['{HOOK}']\n", "utf-8"
    )
    ((_, content),) = packed(tmp_path)
    assert b"s3c" not in unpacked(content)
    (tmp_path / "settings.toml").write_bytes(unpacked(content))
    settings = load_settings(tmp_path)
    assert (settings.camera.source, settings.web.webhooks) == (kept, ("http://home/api/webhook/dice",))


def test_an_at_sign_in_a_query_is_no_login():
    source = "http://cam/video?user=a@b.c&pwd=s3c"
    assert (public_name(source), StreamAddress(source).url) == ("http://cam", source)


@pytest.mark.parametrize("hardware", [False, True])
def test_a_kiosks_backup_locks_no_tray(tmp_path, hardware):
    file = backup_with(tmp_path / "museum", {"kiosk": True, "sound": False})
    assert "left unlocked" in str(restore(tmp_path / "new", file, hardware=hardware))
    assert (load_settings(tmp_path / "new").kiosk, load_settings(tmp_path / "new").sound) == (False, False)


def test_a_trays_own_backup_leaves_its_logins_and_newer_webhooks(tmp_path):
    file = backup_with(data := tmp_path / "tray", {"camera.source": CAMERA, "web.webhooks": [HOOK]})
    before = change_settings(data, {"web.webhooks": [HOOK, "http://other/hook"]})
    assert "password" not in str(restore(data, file, hardware=True))
    assert load_settings(data) == before


def test_a_restore_says_what_it_leaves_out_and_what_needs_its_password(tmp_path):
    file = backup_with(tmp_path / "old", {"camera.source": CAMERA, "web.webhooks": [HOOK]})
    assert "its camera settings and webhooks" in str(restore(tmp_path / "new", file))
    assert "holds no passwords" in str(restore(tmp_path / "new", file, hardware=True))


def test_no_restore_overwrites_what_an_earlier_one_kept(tmp_path):
    change_settings(data := tmp_path / "tray", {"pins.keep": 23})
    for pin in (24, 25):
        restore(data, backup_with(tmp_path / f"other-{pin}", {"pins.keep": pin}), hardware=True)
    kept = [path.read_text() for path in sorted(data.glob("settings.toml.before-restore*"))]
    assert ["keep = 23" in kept[0], "keep = 24" in kept[1], load_settings(data).pins.keep] == [True, True, 25]


def test_settings_restored_on_the_page_need_no_restart(tmp_path):
    file = backup_with(tmp_path / "old", {"hints": True, "camera.source": "virtual"})
    tray = Served(tmp_path / "new")
    try:
        status, answer = tray.ask("/api/history/restore?hardware=1", file.read_bytes())
        assert (status, "estart" in answer["text"]) == (200, False)
        assert tray.loop.table.preferences.hints
        assert tray.ask("/page/cameras")[1]["source"] == "virtual"
    finally:
        tray.close()
