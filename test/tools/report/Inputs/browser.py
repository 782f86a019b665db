"""Starts the viewer with a browser that only writes down its arguments, and then plays its part."""
import http.client
import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

NOBODY = 65534


def location(url):
    """Where it redirects to, or None."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=60)
    try:
        connection.request("GET", parts.path)
        return connection.getresponse().getheader("Location")
    except ConnectionError:
        return None
    finally:
        connection.close()


Path("browser").write_text('#!/bin/sh\necho "$@" >opening && mv opening opened\n')
Path("browser").chmod(0o755)
with subprocess.Popen(["footfall", "view", "--until-eof", sys.argv[1]], text=True,
                      stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                      env=dict(os.environ, BROWSER="./browser")) as viewer:
    assert viewer.stdout
    secret = viewer.stdout.readline().strip()
    deadline = time.monotonic() + 60
    while not Path("opened").exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    public = Path("opened").read_text().strip()
    assert urlsplit(secret).path.strip("/") not in public

    assert location(public.rsplit("/", 2)[0] + "/") is None
    if os.geteuid() == 0:
        os.seteuid(NOBODY)
        assert location(public) is None
        os.seteuid(0)
    # Browsers open spare connections.
    with socket.create_connection(("127.0.0.1", urlsplit(public).port or 0)):
        assert location(public) == secret
    assert location(public) is None
