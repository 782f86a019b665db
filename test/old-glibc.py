"""old-glibc.py SYSROOT SCRATCH

Runs some of the runtime's tests on the C library in SYSROOT, by both routes. Their programs are
built here, and name that library's loader.
"""
import os
import subprocess
import sys
from pathlib import Path

here = Path(__file__).resolve().parent
libraries, scratch = Path(sys.argv[1]).resolve() / "lib64", Path(sys.argv[2]).resolve()
TESTS = """control/indirect-calls.c control/libc-callback.c control/longjmp.c
    control/ucontext-fibers.c loading/address-reuse.c loading/dlopen-reopen.c
    loading/ifunc-resolver.c loading/same-name-statics.c processes/exec-self.c
    processes/fork-children.c signals/signal-altstack.c signals/signal-storm.c survival/killed.c
    threads/short-threads.c threads/thread-contention.c""".split()
flags = (f"-Wl,--dynamic-linker={libraries}/ld-linux-x86-64.so.2,--disable-new-dtags,"
         f"-rpath={libraries} -Wno-unused-command-line-argument")
env = os.environ | {"PATH": f"{here.parent}/build/bin:/usr/lib/llvm-19/bin:{os.environ['PATH']}",
                    "MORE_CFLAGS": flags}

results = [subprocess.run([sys.executable, here / "program.py", here / "runtime" / test,
                           scratch / test, "pass", "gcc"], env=env).returncode for test in TESTS]

# The audit library, the heap's wrappers, and that the old library is really the one in use.
(scratch / "version.c").write_text("""#include <gnu/libc-version.h>
#include <stdio.h>
int main(void) { return puts(gnu_get_libc_version()) < 0; }""")
results.append(subprocess.run(["sh", "-ec", f"""rm -f *.footfall; gcc version.c {flags} -o version
    footfall run --quiet --heap -- ./version | grep -x 2.34
    footfall report --metric allocations | grep puts"""], cwd=scratch, env=env).returncode)
print(f"{results.count(0)} passed, {len(results) - results.count(0)} failed")
sys.exit(any(results))
