"""Where the server's process starts. The window's process can name it without loading a server."""

from multiprocessing.connection import Connection


def run_server(orders: Connection, reports: Connection) -> None:
    from vtt.server.program import run

    run(orders, reports)
