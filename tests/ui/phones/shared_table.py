"""A GM's window with sharing on, and the devices that join it."""

from tests.device import LOOPBACK, Device
from ui.features.phones.device_wiring import DeviceWiring
from vtt.records.characters import Character
from vtt.server.messages import code_of


class SharedTable:
    def __init__(self, gm):
        self.gm = gm
        self.wait_until = gm.qtbot.waitUntil
        self.devices = []
        gm.window.context.requests.share.emit(LOOPBACK, 0)
        self.wiring = gm.window.findChild(DeviceWiring)
        self.sharing = self.wiring.sharing
        self.wait_until(lambda: self.sharing.port is not None)
        self.port = self.sharing.port

    def stranger(self):
        """A device that is connected, and has not asked to join."""
        self.devices.append(Device(self.port, self.wait_until))
        return self.devices[-1].connect()

    def device(self, hero=None):
        """A device that is admitted as the hero of that name, or else as a screen."""
        device = self.stranger()
        device.ask("Join", name=hero or "Screen", as_screen=hero is None)
        self.admit(hero)
        self.wait_until(lambda: device.standing == "admitted")
        return device

    def join(self, browser, hero=None):
        """Open the page in a browser, ask to join, and have the GM admit it."""
        browser.open(self.port)
        browser.tap("#join-as-player" if hero else "#join-as-screen")
        self.admit(hero)
        self.wait_until(lambda: browser.run("return link.part('standing').standing") == "admitted")
        return browser

    def admit(self, hero=None):
        self.wait_until(lambda: bool(self.sharing.askers))
        (device_id,) = self.sharing.askers
        hero_id = self.gm.campaign.find(Character, name=hero)[0].id if hero else None
        self.sharing.admit(device_id, hero_id)
        self.wait_until(lambda: device_id in self.sharing.present)
        return device_id

    def id_of(self, device):
        return next(each for each in self.sharing.guest_list.guests if code_of(each) == device.code)

    def close(self):
        for device in self.devices:
            device.hang_up()
