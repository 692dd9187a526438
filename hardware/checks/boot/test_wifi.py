"""The hotspot and joining a network, on three simulated radios: the tray's, a router's and a phone's."""

import json
import time

from hardware.checks.boot.machine import until

HOME, PASSWORD = "Zoë’s home", " a \\ long #password"


class Radio:
    """A device with a network stack of its own, inside the emulated machine."""

    def __init__(self, pi, name, interface):
        self.pi, self.name, self.interface = pi, name, interface
        self.inside = f"ip netns exec {name}"
        phy = f"$(cat /sys/class/net/{interface}/phy80211/name)"
        pi.run(f"ip netns add {name} && iw phy {phy} set netns name {name}")

    def switch_on(self, network, password, more=""):
        self.switch_off()
        conf = f'network={{\nssid={network.encode().hex()}\npsk="{password}"\nkey_mgmt=WPA-PSK\n{more}\n}}\n'
        self.pi.write(f"/run/{self.name}.conf", conf)
        self.pi.run(f"{self.inside} wpa_supplicant -B -i {self.interface} -c /run/{self.name}.conf")

    def switch_off(self):
        self.pi.attempt(
            f"kill $(ip netns pids {self.name}); sleep 2; {self.inside} ip addr flush {self.interface}"
        )


class Router(Radio):
    def open(self):
        self.switch_on(HOME, PASSWORD, "mode=2\nfrequency=2412\nproto=RSN")
        self.pi.run(f"{self.inside} ip addr add 192.168.7.1/24 dev {self.interface}")
        leases = "--dhcp-range=192.168.7.50,192.168.7.99 --dhcp-leasefile=/run/leases --no-ping"
        self.pi.run(f"{self.inside} dnsmasq --port=0 --pid-file= {leases}")
        self.pi.await_command(f"{self.inside} iw dev {self.interface} info | grep ssid")


class Phone(Radio):
    def join(self, network, password, tray):
        self.switch_on(network, password)
        self.pi.run(
            f"{self.inside} dhcpcd -1 -4 -t 180 --noarp --noipv4ll --script /bin/true {self.interface}"
        )
        self._curl = f"{self.inside} curl -b /run/cookies -c /run/cookies http://{tray}:8080"

    def ask(self, path, body=None):
        return self.pi.ask(path, body, curl=self._curl)

    def request(self, path, body=None):
        return self.pi.request(path, body, curl=self._curl)


def settled(pi, **link):
    def system():
        now = pi.ask("/page/system")
        return not now["busy"] and now["link"] and link.items() <= now["link"].items() and now

    return until(system, link, pause=5)


def set_up_radios(pi):
    others = "[keyfile]\nunmanaged-devices=interface-name:wlan1;interface-name:wlan2\n"
    pi.write("/run/NetworkManager/conf.d/others.conf", others)
    pi.run("systemctl start NetworkManager && systemctl reload NetworkManager")
    pi.run("modprobe mac80211_hwsim radios=3 && udevadm settle")
    return Router(pi, "router", "wlan1"), Phone(pi, "phone", "wlan2")


def test_the_hotspot_a_wrong_password_a_join_and_the_way_back(pi):
    pi.power_on().run("systemctl stop dicetray")  # It must not look for networks before there is one.
    router, phone = set_up_radios(pi)
    router.open()
    pi.await_tray()
    own = settled(pi, hotspot=True)["hotspot"]
    assert own["password"] not in pi.run("journalctl -b")
    hotspot = own["name"], own["password"], "10.42.0.1"

    phone.join(*hotspot)
    assert phone.request("/page/system")[0] == 403, "a guest on the hotspot may only watch"
    phone.ask("/api/pairing", {})
    phone.ask("/api/pair", {"code": pi.pairing_code()})
    phone.ask("/api/game", {"game": "pig", "players": ["Ann", "Bo"], "settings": {"roll_off": "false"}})
    assert phone.ask("/api/move", {"move": "throw 4"})["in_turn"]
    tomorrow = time.time() + 86_400
    assert phone.ask("/page/date", {"now": tomorrow, "zone": "Pacific/Auckland"})["taken"]
    assert abs(int(pi.run("date +%s")) - tomorrow) < 30
    assert [each["name"] for each in phone.ask("/page/system")["in_range"]] == [HOME]

    phone.ask("/page/wifi", {"step": "join", "name": HOME, "password": "not the password"})
    assert settled(pi, hotspot=True)["known"] == []
    phone.join(*hotspot)
    assert "check the password" in phone.ask("/page/system")["failure"]

    phone.ask("/page/wifi", {"step": "join", "name": HOME, "password": PASSWORD})
    assert settled(pi, network=HOME)["failure"] == ""
    phone.join(HOME, PASSWORD, json.loads(pi.run("ip -j -4 addr show wlan0"))[0]["addr_info"][0]["local"])
    assert phone.ask("/api/state")["in_turn"]
    assert "http://192.168.7." in pi.run("journalctl -b -u dicetray")

    pi.ask("/page/wifi", {"step": "join", "name": HOME, "password": "a second wrong one"})
    assert "check the password" in settled(pi, network=HOME)["failure"], "the right password is kept"

    pi.ask("/page/wifi", {"step": "hotspot"})
    settled(pi, hotspot=True)
    pi.ask("/page/wifi", {"step": "join", "name": HOME})
    settled(pi, network=HOME)

    # After a power cut, the tray is up before the router.
    pi.cut_power()
    router, _ = set_up_radios(pi.power_on())
    pi.await_tray()
    assert settled(pi, hotspot=True)["hotspot"] == own
    router.open()
    settled(pi, network=HOME)

    pi.ask("/page/wifi", {"step": "forget", "name": HOME})
    assert settled(pi, hotspot=True)["known"] == []
