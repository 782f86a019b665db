"""Stands at one end of a run's socket, as the user with the given id.

ask UID        inside a run: prints whether footfall answers
listen UID ... runs a command with the agent, and prints whether the agent asks
"""
import os
import socket
import subprocess
import sys

QUESTION_SIZE = 24 + 3 * 4096
role, user = sys.argv[1], int(sys.argv[2])
end = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
end.settimeout(60)
os.seteuid(user)

if role == "ask":
    end.connect(b"\0" + os.environb[b"FOOTFALL_RUN"])
    try:
        end.send(bytes(QUESTION_SIZE))
        print("heard" if end.recv(1) else "silence")
    except ConnectionError:
        print("silence")
else:
    name = f"footfall-test-{os.getpid()}"
    end.bind(b"\0" + name.encode())
    end.listen()
    os.seteuid(0)
    with subprocess.Popen(sys.argv[3:], env=dict(os.environ, FOOTFALL_RUN=name)) as program:
        with end, end.accept()[0] as agent:
            print("heard" if agent.recv(1) else "silence")
    sys.exit(program.returncode)
