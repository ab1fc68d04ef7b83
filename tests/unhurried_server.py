"""The real server with no limit on the rate of requests, for which a test would have to wait."""

from vtt.server import limits
from vtt.server.start import run_server


def run_without_rates(orders, reports):
    limits.REQUESTS = limits.FETCHES = limits.BYTES = limits.Rate(10**9, 10**9)
    run_server(orders, reports)
