"""Devices and floods in a process of their own, so that they never hold the window's lock.

They reach only the benchmark's own server, on loopback. All processes share `perf_counter`.
"""

import asyncio
import json
import multiprocessing
import re
import secrets
import time
from contextlib import contextmanager, suppress

import aiohttp

from vtt.priority import lower_priority

LOOPBACK = "127.0.0.1"
FILE = re.compile('"(/files/[0-9a-f]+)"')
SPAWN = multiprocessing.get_context("spawn")


@contextmanager
def running(program, port, *arguments):
    """Run a program, and give a function that returns what it has noted since the last call."""
    ours, theirs = SPAWN.Pipe()
    process = SPAWN.Process(target=_run, args=(theirs, program, port, *arguments), daemon=True)
    process.start()
    theirs.close()

    def notes():
        ours.send(None)
        return ours.recv()

    try:
        notes()
        yield notes
    finally:
        process.kill()
        process.join()
        ours.close()


def _run(pipe, program, *arguments):
    notes = []

    async def report():
        while True:
            await asyncio.to_thread(pipe.recv)
            pipe.send(notes)
            notes.clear()

    async def main():
        await asyncio.gather(report(), program(notes.append, *arguments))

    asyncio.run(main())


def _session(port, cookie, connections=3):
    origin = f"http://{LOOPBACK}:{port}"
    return aiohttp.ClientSession(
        origin,
        headers={"Cookie": cookie, "Origin": origin},
        connector=aiohttp.TCPConnector(limit=1 + connections),
    )


async def _fetch(session, path):
    async with session.get(path) as response:
        return await response.read()


async def devices(note, port, cookies):
    """Each fetches every new file of an update, and notes its cookie, the time and the parts."""

    async def device(cookie):
        fetched = set()
        async with _session(port, cookie) as session:
            socket = await session.ws_connect("/socket", max_msg_size=0)
            async for message in socket:
                await socket.send_str('{"type":"Confirm"}')
                new = set(FILE.findall(message.data)) - fetched
                await asyncio.gather(*(_fetch(session, path) for path in new))
                fetched |= new
                note((cookie, time.perf_counter(), list(json.loads(message.data)["parts"])))

    await asyncio.gather(*map(device, cookies))


async def flood(note, port, cookie):
    """Connect, fetch and knock as strangers, or with a phone's cookie ping. It notes each try."""
    lower_priority()  # a real one would use another computer's processor

    def new_key():
        return f"lantern-table={secrets.token_hex(32)}"

    async def connect():
        _, writer = await asyncio.open_connection(LOOPBACK, port)
        writer.close()
        await writer.wait_closed()

    async def fetch():
        async with _session(port, new_key()) as session:
            await _fetch(session, "/link.js")

    async def knock():
        async with _session(port, new_key()) as session, session.ws_connect("/socket") as socket:
            await socket.send_json({"type": "Join", "name": "Flood"})
            await socket.receive()

    async def ping_the_map():
        async with _session(port, cookie) as session, session.ws_connect("/socket") as socket:
            ping = {"type": "Ping", "at": [900, 500]}
            for _ in range(20):  # so that some are always waiting
                await socket.send_json(ping)
            async for message in socket:
                note(None)
                await socket.send_json(ping if "reply" in message.json() else {"type": "Confirm"})

    async def repeat(step):
        while True:
            note(None)
            with suppress(aiohttp.ClientError, OSError):
                await step()

    steps = [ping_the_map] if cookie else [connect, fetch, fetch, knock, knock]
    await asyncio.gather(*map(repeat, steps))
