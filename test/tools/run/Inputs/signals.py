"""Runs ./prog, from signals.c, under footfall run, as a shell or a terminal would."""
import contextlib
import ctypes
import fcntl
import os
import resource
import select
import signal
import subprocess
import termios
import time
import unittest

RUN = ["footfall", "run", "--", "./prog"]
PIPE = subprocess.PIPE


def state(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rsplit(") ", 1)[1][0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never happened")


def reset_signals():
    for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
        signal.signal(number, signal.SIG_DFL)


def lead_group():
    reset_signals()
    os.setpgid(0, 0)


def take_terminal():
    reset_signals()
    os.setsid()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Signals(unittest.TestCase):
    def start(self, *words, setup=lead_group, stdin=PIPE, stderr=PIPE):
        self.job = subprocess.Popen(RUN + [str(word) for word in words], preexec_fn=setup,
                                    bufsize=0, stdin=stdin, stdout=PIPE, stderr=stderr)
        self.addCleanup(self.job.__exit__, None, None, None)
        self.addCleanup(self.job.kill)

    def line(self):
        self.assertTrue(select.select([self.job.stdout], [], [], 60)[0])
        return self.job.stdout.readline().decode().strip()

    def listen(self, what="listen", **options):
        self.start(what, **options)
        self.program = int(self.line())

    def expect_once(self, number):
        """The barrier goes through footfall, so it follows anything that is forwarded."""
        self.assertEqual(self.line(), f"{int(number)} 0")
        self.job.send_signal(signal.SIGRTMAX)
        self.assertEqual(self.line(), f"{int(signal.SIGRTMAX)} 0")

    def expect_end(self, status, words):
        self.assertEqual(self.job.wait(60), status)
        self.assertIn(words, self.job.stderr.read().decode())

    def expect_stop(self, number):
        wait_until(lambda: state(self.job.pid) == "T" and state(self.program) == "T")
        self.assertEqual(os.WSTOPSIG(os.waitpid(self.job.pid, os.WUNTRACED)[1]), number)

    def expect_running(self):
        wait_until(lambda: state(self.job.pid) != "T" and state(self.program) != "T")
        self.job.send_signal(signal.SIGUSR1)
        self.expect_once(signal.SIGUSR1)

    def test_exit_status(self):
        for status in 0, 2, 130, 255:
            self.start("exit", status)
            self.expect_end(status, f"exited with status {status}")

    def test_death_by_signal(self):
        for number in signal.SIGINT, signal.SIGPIPE, signal.SIGKILL, signal.SIGRTMIN:
            self.start("raise", int(number))
            self.expect_end(-number, "was killed")

    def test_footfall_dumps_no_core(self):
        def allow_core():
            most = resource.getrlimit(resource.RLIMIT_CORE)[1]
            resource.setrlimit(resource.RLIMIT_CORE, (most, most))

        self.start("raise", int(signal.SIGSEGV), setup=allow_core)
        wait_until(lambda: state(self.job.pid) == "Z")
        ending = os.waitid(os.P_PID, self.job.pid, os.WEXITED | os.WNOWAIT)
        self.assertEqual((ending.si_code, ending.si_status), (os.CLD_KILLED, signal.SIGSEGV))

    def test_status_survives_a_broken_standard_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.start("exit", 7, stderr=writer)
        os.close(writer)
        self.assertEqual(self.job.wait(60), 7)
        self.start("exit", 7, setup=lambda: os.close(2))
        self.assertEqual(self.job.wait(60), 7)

    def test_each_signal_comes_once(self):
        for what in "listen", "lead":
            self.listen(what)
            for number in [signal.SIGINT, signal.SIGHUP, signal.SIGRTMIN] * 10:
                for send in os.kill, os.killpg:
                    send(self.job.pid, number)
                    self.expect_once(number)
            self.job.terminate()
            self.expect_end(-signal.SIGTERM, "was killed by SIGTERM")

    def test_only_footfall_answers_to_its_name(self):
        self.listen()
        found = []
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError), open(f"/proc/{pid}/comm") as name, \
                    open(f"/proc/{pid}/cmdline") as words:
                if os.getpgid(int(pid)) == self.job.pid:
                    if "footfall" in name.read() + words.read():
                        found.append(int(pid))
        self.assertEqual(found, [self.job.pid])

    def test_queued_value(self):
        self.listen()
        ctypes.CDLL(None).sigqueue(self.job.pid, signal.SIGUSR1, ctypes.c_void_p(42))
        self.assertEqual(self.line(), f"{int(signal.SIGUSR1)} 42")

    def test_terminal(self):
        keyboard, terminal = os.openpty()
        self.listen(setup=take_terminal, stdin=terminal)
        os.close(terminal)
        for _ in range(10):
            os.write(keyboard, b"\x03")
            self.expect_once(signal.SIGINT)
        # A hang-up goes only to the session's leader.
        os.close(keyboard)
        self.expect_once(signal.SIGHUP)

    def test_report_after_a_signal_to_the_group(self):
        self.listen()
        os.killpg(self.job.pid, signal.SIGTERM)
        self.expect_end(-signal.SIGTERM, "was killed by SIGTERM")

    def test_job_control(self):
        self.listen()
        job, program = self.job.pid, self.program
        for stop, number, resume in [
            (-job, signal.SIGTSTP, -job), (-job, signal.SIGTTIN, -job),
            (-job, signal.SIGSTOP, -job), (-job, signal.SIGSTOP, job),
            (job, signal.SIGTSTP, job), (program, signal.SIGSTOP, program),
            (program, signal.SIGSTOP, job), (-job, signal.SIGTSTP, program),
        ]:
            with self.subTest(stop=stop, number=number, resume=resume):
                os.kill(stop, number)
                self.expect_stop(number)
                os.kill(resume, signal.SIGCONT)
                self.expect_running()

    def test_signal_to_the_parent(self):
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])
        self.start("parent", int(signal.SIGUSR2))
        self.expect_end(0, "exited")
        self.assertIsNotNone(signal.sigtimedwait([signal.SIGUSR2], 0))
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGUSR2])

    def test_sigkill_leaves_nothing_running(self):
        self.listen()
        self.job.kill()
        self.job.wait(60)
        wait_until(lambda: state(self.program) == "Z")

    def test_closed_pipes_are_seen_at_once(self):
        self.start("close")
        self.assertEqual(self.line(), "")
        with self.assertRaises(BrokenPipeError), contextlib.closing(self.job.stdin):
            self.job.stdin.write(b"anyone?")
        self.assertIsNone(self.job.poll())


unittest.main()
