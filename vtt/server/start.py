"""Where the server's process starts. The window's process can name it without loading a server."""

import signal
from multiprocessing.connection import Connection


def run_server(orders: Connection, reports: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the window, which then ends this
    from vtt.server.program import run

    run(orders, reports)
