"""A shared table that keeps all that its devices get, the same on every run."""

import json
import re
import time
from collections import defaultdict

from PySide6.QtCore import QTimer

from tests.device import Device
from tests.ui.phones.shared_table import SharedTable
from ui.features.phones.sharing import PHONES, SCREENS, channel_of
from vtt.server.messages import Publish

LINK = re.compile(r"/files/\w+")
_PATIENCE = 60  # seconds
_LONGEST_PACE = 1000  # ms; a longer timer holds back no update


class Tap:
    """Reads a device's messages, and fetches each file that they link to."""

    def __init__(self, device):
        self.device = device
        self.updates = 0
        self.files = {}  # by path
        self._count = 0
        self._news = defaultdict(list)

    def read(self):
        for text in self.device.received[self._count :]:
            self._count += 1
            message = json.loads(text)
            parts = message.pop("parts", {})  # a heartbeat has none
            self.updates += bool(parts)
            message.pop("code", None)  # which follows from the device's random key
            for name, value in (parts | message).items():
                self._news[name].append(value)
            for path in LINK.findall(text):
                if path not in self.files:
                    status, _, self.files[path] = self.device.fetch(path)
                    assert status == 200
                self._news[path] = [self.files[path]]

    def news(self):
        """Give all that has come since the last call: each part's values, replies and files.

        Parts are made by several timers and threads, so only each one's own order is certain.
        """
        self.read()
        news, self._news = dict(self._news), defaultdict(list)
        return news


class TappedTable(SharedTable):
    """The window waits for each update to arrive. So none is skipped, as a slow device's may be."""

    def __init__(self, gm):
        super().__init__(gm)
        self.taps = {}  # by a name for the device
        self.wait_until = self._spin_until
        self._send_order = self.sharing._order
        self.sharing._order = self._order_and_wait

    def tap(self, name, hero=None):
        """Admit a device, as that hero or else as a screen, and keep what it gets."""
        device = self.device(hero)
        self.taps[name] = Tap(device)
        if hero is None:  # Qt draws very large digits otherwise the first time, and it is quicker
            device.ask("Measure", width=640, height=360)
        self.rest()
        return device

    def ask(self, name, kind, /, **fields):
        """Have a device make a request, and give the reply once all else has arrived too."""
        reply = self.taps[name].device.ask(kind, **fields)
        self.rest()
        return reply

    def part(self, name, part):
        return self.taps[name].device.parts.get(part)

    def news(self):
        self.rest()
        return {name: news for name, tap in self.taps.items() if (news := tap.news())}

    def afresh(self):
        """Have each device connect again, and give all that it gets, with its files read again."""
        self.news()
        for name, tap in self.taps.items():
            self.devices.append(device := Device(self.port, self.wait_until))
            device.cookie = tap.device.cookie
            self.taps[name] = Tap(device.connect())
        return self.news()

    def rest(self):
        """Wait until nothing more is on its way. Whatever is only being paced goes at once."""
        self.gm.settle()
        while timers := self._running_timers():
            for timer in timers:
                timer.stop()
                timer.timeout.emit()
            self.gm.settle()

    def close(self):
        self.taps = {}
        super().close()

    def _running_timers(self):
        timers = self.wiring.findChildren(QTimer)
        return [each for each in timers if each.isActive() and each.interval() < _LONGEST_PACE]

    def _order_and_wait(self, order):
        taps = self._taps_on(order.channel) if isinstance(order, Publish) else []
        for tap in taps:
            tap.read()
        counts = [tap.updates for tap in taps]
        self._send_order(order)
        deadline = time.monotonic() + _PATIENCE
        for tap, count in zip(taps, counts, strict=True):
            while tap.updates == count:
                assert time.monotonic() < deadline
                time.sleep(0.0005)
                tap.read()

    def _taps_on(self, channel):
        def channels_of(tap):
            hero_id = self.sharing.guest_list.guests[self.id_of(tap.device)].hero_id
            return [SCREENS] if hero_id is None else [PHONES, channel_of(hero_id)]

        return [tap for tap in self.taps.values() if channel in channels_of(tap)]

    def _spin_until(self, condition):
        """As `waitUntil`, without its pauses of 10 ms."""
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.gm.qtbot.wait(1)
