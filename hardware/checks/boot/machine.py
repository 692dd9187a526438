"""An emulated Pi with a card in it, driven through a root shell on its serial port."""

import itertools
import json
import re
import shlex
import socket
import time
from pathlib import Path

import pexpect

PATIENCE_SECONDS = 900
GPIO_SET, GPIO_CLEAR = 0x3F20001C, 0x3F200028
NEEDLESS_UNITS = """
    dev-hugepages.mount dev-mqueue.mount sys-kernel-debug.mount sys-kernel-tracing.mount
    sys-kernel-config.mount sys-fs-fuse-connections.mount modprobe@.service getty-static.service
    getty@tty1.service e2scrub_reap.service
"""
KERNEL_OPTIONS = (
    "console=ttyAMA0 systemd.getty_auto=0",
    # qemu's watchdog has no timer, and resets the machine as soon as it is started.
    "systemd.watchdog_device=/dev/none",
    # These save the emulator work, and the last is for hardware that it lacks.
    "mitigations=off norandmaps cryptomgr.notests init_on_alloc=0 rodata=off lsm=capability",
    *(f"systemd.mask={unit}" for unit in NEEDLESS_UNITS.split()),
    "modprobe.blacklist=vc4,vchiq,dwc2",
    # Emulation is some twenty times slower than a real Pi.
    "systemd.default_timeout_start_sec=600 systemd.default_device_timeout_sec=600",
)

# A board's arguments for qemu, and its second serial port. qemu's plain one starts in far less time.
PI = "-machine raspi3b -dtb {firmware}/bcm2837-rpi-3-b.dtb -serial stdio -drive if=sd,file={card}", "ttyS1"
PLAIN = "-machine virt -cpu cortex-a72 -m 1G -serial stdio -drive if=virtio,file={card}", "ttyAMA1"


def until(condition, what, seconds=PATIENCE_SECONDS, pause=2):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(pause)
    return result


class Machine:
    def __init__(self, card: Path, firmware: Path, board):
        """`firmware` has the boot partition's kernel, which qemu must be handed as a Pi's firmware would."""
        self.card, self._firmware, self._board = card, firmware, board
        self.console = card.with_suffix(".console")
        self._qemu, self._commands = None, itertools.count()

    def power_on(self, *options, held=()):
        """`held` has the pins whose buttons are down."""
        self._start_qemu(options)
        if self._board is PI:
            self.hold(held)
        self._qemu.expect("# ")
        self._qemu.sendline("stty -echo; exec env PS1= PS2= TERM=dumb SYSTEMD_PAGER= SYSTEMD_COLORS=0 sh")
        time.sleep(1)
        self.run("true")
        return self

    def take_snapshot(self):
        """Save the running machine with its card, and switch it off."""
        with self._connected(".monitor") as monitor:
            monitor.sendall(b"stop\nsavevm snapshot\nquit\n")
            self._qemu.expect(pexpect.EOF)
        self.cut_power()

    def return_to_snapshot(self):
        self.cut_power()
        self._start_qemu((), "-loadvm", "snapshot")

    def _start_qemu(self, options, *more):
        pins, monitor, firmware = (
            self.card.with_suffix(".pins"),
            self.card.with_suffix(".monitor"),
            self._firmware,
        )
        board, shell = self._board
        options = *KERNEL_OPTIONS, f"systemd.debug_shell={shell}", *options
        line = " ".join([(firmware / "cmdline.txt").read_text().strip(), *options])
        arguments = f"""
            -accel tcg,thread=single,tb-size=512 -nodefaults -display none -no-reboot
            -kernel {firmware}/kernel8.img -initrd {firmware}/initramfs8 -serial file:{self.console}
            {board.format(firmware=firmware, card=self.card)}
            -qtest unix:{pins},server=on,wait=off -qtest-log none -monitor unix:{monitor},server=on,wait=off
        """
        pins.unlink(missing_ok=True)
        self.began = time.monotonic()
        command = [*arguments.split(), *more, "-append", line]
        self._qemu = pexpect.spawn("qemu-system-aarch64", command, encoding="utf-8", codec_errors="replace")
        self._qemu.timeout, self._qemu.delaybeforesend = PATIENCE_SECONDS, None
        self._qemu.logfile_read = self.card.with_suffix(".shell").open("a", buffering=1)
        until(pins.exists, "qemu", pause=0.1)

    def _connected(self, suffix):
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(self.card.with_suffix(suffix)))
        return connection

    def hold(self, pins):
        """qemu's pins have no pull-ups and raise no interrupts, so a program sees only their levels."""
        low = sum(1 << pin for pin in pins)
        with self._connected(".pins") as bus:
            for register, bits in ((GPIO_SET, ~low & 0xFFFFFFFF), (GPIO_CLEAR, low)):
                bus.sendall(f"writel {register:#x} {bits:#x}\n".encode())
                assert bus.recv(99).startswith(b"OK")

    def cut_power(self):
        """Gives all that the shell had printed, and that was not yet read."""
        if not self._qemu:
            return ""
        if self._qemu.isalive():
            self._qemu.kill(9)
        self._qemu.expect(pexpect.EOF)
        self._qemu.close()
        self._qemu.logfile_read.close()
        printed, self._qemu = self._qemu.before, None
        return printed

    def log(self):
        command = "journalctl -b -n 150 -u 'dicetray*' -u NetworkManager; cat /opt/dicetray/upgrade.log"
        return self.attempt(command, 60)[1] if self._qemu and self._qemu.isalive() else ""

    def await_power_off(self):
        """Gives the kernel's last words, which say whether it would have started again."""
        self._qemu.expect(pexpect.EOF)
        self.cut_power()
        return self.console.read_text(errors="replace").strip().splitlines()[-1]

    def shut_down(self):
        self.start("systemctl poweroff")
        self.await_power_off()

    def start(self, command):
        self._qemu.sendline(command)

    def await_output(self, text, seconds=PATIENCE_SECONDS):
        """Wait until the shell prints this, and leave it unread."""
        self._qemu.expect([f"(?={re.escape(text)})", pexpect.TIMEOUT], seconds)

    def attempt(self, command, seconds=PATIENCE_SECONDS):
        mark = f"@{next(self._commands)}"
        self.start(f"echo {mark}'<'; ( {command}\n) </dev/null 2>&1; echo {mark}'>'$?.")
        self._qemu.expect(f"{mark}<")
        self._qemu.expect(rf"{mark}>(\d+)\.", seconds)
        return int(self._qemu.match[1]), self._qemu.before.replace("\r", "").strip()

    def run(self, command, seconds=PATIENCE_SECONDS):
        status, output = self.attempt(command, seconds)
        assert status == 0, f"{command}\n{output}"
        return output

    def write(self, path, text):
        self.run(f"mkdir -p $(dirname {path}) && printf %s {shlex.quote(text)} >{path}")

    def await_command(self, command, seconds=PATIENCE_SECONDS):
        until(lambda: self.attempt(command)[0] == 0, command, seconds, pause=4)

    def await_tray(self):
        """Gives the seconds since power-on. systemd counts the tray as started once its main loop runs."""
        self.run("systemctl start dicetray || { journalctl -b -u dicetray | tail -n 30; false; }")
        self.ask("/api/state")
        return time.monotonic() - self.began

    def request(self, path, body=None, curl="curl http://127.0.0.1:8080"):
        """Gives the HTTP status, which is 0 if nothing answers, and the answer."""
        data = "" if body is None else f"-d {shlex.quote(json.dumps(body))}"
        _, output = self.attempt(f"{curl}{path} -s -m 60 {data} -w '\\n%{{http_code}}'")
        answer, _, status = output.rpartition("\n")
        return int(status), answer

    def ask(self, path, body=None, **how):
        status, answer = self.request(path, body, **how)
        assert status == 200, (path, status, answer)
        return json.loads(answer)

    def pairing_code(self):
        """The LEDs are not emulated, but the log has what they would show."""
        self.await_command("journalctl -b -u dicetray | grep 'pairing code'")
        return re.findall(r"pairing code is (\d+)", self.run("journalctl -b -u dicetray"))[-1]

    def unit(self, name, unit="dicetray"):
        return self.run(f"systemctl show --value -p {name} {unit}")

    def bytes_written(self):
        return 512 * int(
            self.run("sync; cat /sys/block/$(lsblk -no PKNAME $(findmnt -no SOURCE /))/stat").split()[6]
        )
