"""Types each line and a tab into an interactive bash or zsh, and prints what the line became.

    complete.py SHELL SHARE LINE...
"""
import os
import pty
import signal
import sys

shell, share, *lines = sys.argv[1:]
COMMANDS = {"bash": ["bash", "--norc", "-i"], "zsh": ["zsh", "-f", "-i"]}
SETUP = {"bash": f". {share}/bash-completion/completions/footfall",
         "zsh": f"fpath+={share}/zsh/site-functions; autoload compinit; compinit -uD; bindkey -e"}

signal.alarm(60)
pid, terminal = pty.fork()
if pid == 0:
    os.execvpe(shell, COMMANDS[shell], dict(os.environ, TERM="dumb", HISTFILE=""))


def enter(keys):
    """Waits for the next prompt: keys that came sooner would go to the terminal's line editor."""
    os.write(terminal, f"{keys}; echo fin''ished\n".encode())
    seen = b""
    while b"ready>" not in seen.partition(b"finished")[2]:
        seen += os.read(terminal, 4096)


enter(f"PS1='ready>'; {SETUP[shell]}")
for line in lines:
    enter(f"{line}\t\x01echo >>completed \x05")
os.close(terminal)
with open("completed") as completed:
    print(completed.read(), end="")
os.remove("completed")
