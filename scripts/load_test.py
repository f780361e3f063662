"""Loads a server of its own on loopback with 32 clients and large uploads, and checks every reply.

    python scripts/load_test.py [--uploaders 4] [--uploads 2] [--rows 10000000] [--pause 0.25] [--seconds 300]

The run has three rounds of the same uploads, so that their memory can be compared. The clients type throughout each.
"""

import argparse
import http.client
import itertools
import json
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import BinaryIO, NamedTuple
from urllib.parse import urlencode

import psutil
from harness import Server

CLIENTS = 32
ROUNDS = 3
REST_SECONDS = 2
TOLERATED_GROWTH = 1.2


class BusyError(RuntimeError):
    """The server asked for an upload to be sent again later."""

    pass


class Round(NamedTuple):
    """The times and memory of one round of uploads."""

    seconds: float
    # Each reply's milliseconds, in order of size.
    replies: list[float]
    refused: int
    peak: float
    at_rest: float


def post(connection: http.client.HTTPConnection, path: str, body: str | BinaryIO, headers: dict[str, str]) -> str:
    """The text of the reply to a post. Any status but 200 is an error."""
    connection.request("POST", path, body, headers)
    reply = connection.getresponse()
    text = reply.read().decode()
    if reply.status != 200:
        raise (BusyError if reply.status == 429 else RuntimeError)(f"{path} gave {reply.status}: {text[:200]}")
    return text


def client(port: int, number: int, done: threading.Event, pause: float) -> list[float]:
    """Types until the round is done, and gives each reply's milliseconds.

    Every request has a name and a total of its own, which its reply must repeat.
    """
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    times = []
    for turn in itertools.takewhile(lambda _: not done.is_set(), itertools.count()):
        name, count = f"client {number} turn {turn}", number * 10**6 + turn
        start = time.monotonic()
        if turn % 2:
            body = json.dumps({"counts": [[count, 1], [2, 3]], "labels": [name, "other"]})
            text = post(connection, "/api/v1/report", body, {})
        else:
            form = urlencode({"label": [name, "other"], "cell": [count, 1, 2, 3]}, doseq=True)
            text = post(connection, "/metrics", form, {"Content-Type": "application/x-www-form-urlencoded"})
        times.append(1000 * (time.monotonic() - start))
        if f"of {count + 6:,} predictions" not in text or text.count("client ") != text.count(name):
            raise RuntimeError(f"{name} got a reply meant for another")
        done.wait(pause)
    return times


def uploader(port: int, path: Path, rows: int, uploads: int) -> int:
    """Uploads the file so many times, and counts how often the server was busy and it was sent again."""
    refused = 0
    while uploads:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300, blocksize=2**18)
        try:
            with path.open("rb") as file:
                reply = post(connection, "/api/v1/read", file, {"Content-Length": str(path.stat().st_size)})
        except BusyError:
            refused += 1
            continue
        if json.loads(reply)["counts"] != [[rows // 2, 0], [rows // 2, 0]]:
            raise RuntimeError(f"the upload was misread: {reply}")
        uploads -= 1
    return refused


def megabytes(server: Server) -> float:
    """The server's memory now."""
    return float(psutil.Process(server.process.pid).memory_info().rss / 2**20)


def one_round(server: Server, path: Path, options: argparse.Namespace, deadline: float) -> Round:
    """Runs the clients and the uploaders together until the uploads are done."""
    start, done, peak = time.monotonic(), threading.Event(), 0.0
    with ThreadPoolExecutor(CLIENTS + options.uploaders) as pool:
        clients = [pool.submit(client, server.port, number + 1, done, options.pause) for number in range(CLIENTS)]
        uploaders = [
            pool.submit(uploader, server.port, path, options.rows, options.uploads) for _ in range(options.uploaders)
        ]
        try:
            while wait(uploaders, timeout=0.05).not_done:
                peak = max(peak, megabytes(server))
                if time.monotonic() > deadline:
                    server.stop()
                    sys.exit(f"The uploads did not finish in {options.seconds} seconds.")
        finally:
            done.set()
    seconds, replies = time.monotonic() - start, sorted(ms for job in clients for ms in job.result())
    time.sleep(REST_SECONDS)
    return Round(seconds, replies, sum(job.result() for job in uploaders), peak, megabytes(server))


def main() -> None:
    """Runs the rounds and prints their table. It fails if memory keeps growing."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--uploaders", type=int, default=4)
    parser.add_argument("--uploads", type=int, default=2, help="by each uploader in each round")
    parser.add_argument("--rows", type=int, default=10_000_000, help="in the file")
    parser.add_argument("--pause", type=float, default=0.25, help="between a client's requests; 0 is flat out")
    parser.add_argument("--seconds", type=int, default=300, help="after which it gives up")
    options = parser.parse_args()
    deadline, rounds = time.monotonic() + options.seconds, []
    with tempfile.TemporaryDirectory() as folder, Server() as server:
        path, pair = Path(folder, "cases.csv"), b"legitimate,legitimate\nsuspicious,legitimate\n"
        path.write_bytes(b"actual,predicted\n" + pair * (options.rows // 2))
        uploads = f"{options.uploaders} × {options.uploads} uploads of {path.stat().st_size / 2**20:.0f} MB"
        print(f"Each round has {uploads}. The server starts with {megabytes(server):.0f} MB.\n")
        print("| Round | Replies | Median | 99th percentile | Uploads told to wait | Peak memory | At rest |")
        print("|---" * 7 + "|")
        for _ in range(ROUNDS):
            rounds.append(one_round(server, path, options, deadline))
            seconds, replies, refused, peak, at_rest = rounds[-1]
            times = f"{statistics.median(replies):.0f} ms | {replies[len(replies) * 99 // 100]:.0f} ms"
            print(
                f"| {seconds:.0f} s | {len(replies):,} | {times} | {refused} | {peak:.0f} MB | {at_rest:.0f} MB |",
                flush=True,
            )
    print("\nEvery reply was right.")
    # The first round also loads the readers and templates, which is no growth.
    *_, before, last = rounds
    if last.peak > before.peak * TOLERATED_GROWTH or last.at_rest > before.at_rest * TOLERATED_GROWTH:
        sys.exit("Memory kept growing.")


if __name__ == "__main__":
    main()
