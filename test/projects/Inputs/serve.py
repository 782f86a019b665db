"""Profiles a server as docs/servers.md says to, and checks the result against the kernel's figures.

Usage: serve.py memcached|nginx PROGRAM. All of the load goes to loopback.
"""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

NUM_WORKERS, NUM_CLIENTS = 4, 8
SAVE, CLEAR = signal.SIGPWR, signal.SIGSTKFLT
kind, program = sys.argv[1:]


def command(port):
    if kind == "memcached":
        user = ["-u", "root"] if os.geteuid() == 0 else []
        return [program, "-l", "127.0.0.1", "-p", str(port), "-t", str(NUM_WORKERS), *user]
    Path("logs").mkdir(exist_ok=True)
    Path("nginx.conf").write_text(f"""
        daemon off; worker_processes {NUM_WORKERS}; events {{}}
        http {{ access_log off; keepalive_requests 100000000;
                server {{ listen 127.0.0.1:{port} reuseport; location / {{ empty_gif; }} }} }}""")
    return [program, "-p", os.getcwd(), "-c", "nginx.conf"]


def ask(port, seconds):
    """Returns how many requests were answered."""
    request, end = ((b"set k 0 0 5\r\nhello\r\nget k\r\n", b"END\r\n") if kind == "memcached"
                    else (b"GET / HTTP/1.1\r\nHost: here\r\n\r\n", b"\x01\x00\x3b"))
    links = [socket.create_connection(("127.0.0.1", port), timeout=30) for _ in range(8)]
    count, deadline = 0, time.monotonic() + seconds
    while time.monotonic() < deadline:
        for link in links:
            link.sendall(request)
        for link in links:
            reply = b""
            while not reply.endswith(end):
                more = link.recv(4096)
                assert more, reply
                reply += more
        count += len(links)
        time.sleep(0.001)
    return count


def load(port, seconds):
    with ProcessPoolExecutor(NUM_CLIENTS) as pool:
        return sum(pool.map(ask, [port] * NUM_CLIENTS, [seconds] * NUM_CLIENTS))


def wait_until(what, holds):
    for _ in range(600):
        if holds():
            return
        time.sleep(0.05)
    sys.exit(f"gave up waiting until {what}")


def answers(port):
    with socket.socket() as link:
        return link.connect_ex(("127.0.0.1", port)) == 0


def ran_ns(pids):
    return sum(int(file.read_text().split()[0])
               for pid in pids for file in Path(f"/proc/{pid}/task").glob("*/schedstat"))


def footfall(*words):
    return subprocess.check_output(["footfall", *map(str, words)], text=True)


with socket.create_server(("127.0.0.1", 0)) as spare:
    port = spare.getsockname()[1]
options = f"output=profiles/ api-handler-signals={SAVE.name},{CLEAR.name}"
server = subprocess.Popen(command(port), env=os.environ | {"FOOTFALL_OPTIONS": options},
                          start_new_session=True)
try:
    wait_until("the server answers", lambda: answers(port))
    load(port, 1)
    pids = [server.pid,
            *Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()]
    assert len(pids) == (1 + NUM_WORKERS if kind == "nginx" else 1), pids
    os.killpg(server.pid, CLEAR)
    time.sleep(0.5)
    before = ran_ns(pids)
    num_requests = load(port, 5)
    used = ran_ns(pids) - before
    live = footfall("top", "--count", 1, server.pid)
    os.killpg(server.pid, SAVE)
    wait_until("all have saved", lambda: len(list(Path("profiles").glob("*.1.*"))) == len(pids))
finally:
    server.terminate()
    server.wait(30)

saved = sorted(Path("profiles").glob("*.0.footfall"))
report = json.loads(footfall("report", "--json", *saved))
text = footfall("report", *saved)
running = report["totals"]["running_ns"]
print(f"{num_requests} requests; running {running / 1e9:.3f} s, the kernel's {used / 1e9:.3f} s")
print(text, footfall("report", "--view", "threads", *saved), live, sep="\n")

assert abs(running - used) < 0.05 * used, (running, used)
handler, start = (("process_update_command", "worker_libevent") if kind == "memcached"
                  else ("ngx_http_empty_gif_handler", "main"))
calls = {each["name"]: each["calls"] for each in report["functions"]}
assert calls[handler] == num_requests, (calls[handler], num_requests)

# perf has two fifths of the time in this call.
(sending,) = [each for each in report["functions"] if each["name"] in ("sendmsg", "writev")]
assert 0.25 * running < sending["total_running_ns"] < 0.7 * running, sending

workers = [each for each in report["threads"] if each["running_ns"] > used / 50]
assert len(workers) == NUM_WORKERS, workers
assert len({(each["start"], each["group"]) for each in workers}) == 1, workers
assert workers[0]["start"] == start, workers
assert ("5 profiles" if kind == "nginx" else "still running") in live

for page in text, live:
    assert re.search(r"Idleness is \S+ of the time, and is left out below", page)
    rows = page[page.index("self active"):].splitlines()[1:]
    assert any(re.search(r"\b(sendmsg|writev)\b", row) for row in rows[:3]), rows
    assert not any(re.search(r"\b(usleep|pthread_cond_\w+|sigsuspend)\b", row) for row in rows[:5])
