# flake8: noqa: F821
"""Configures lit. docs/testing.md describes the kinds of test."""
import os
import re
import shutil
import subprocess
import sys

import lit.formats

here = os.path.dirname(__file__)
config.name = "Footfall"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs", "FuzzReader.cpp", "FuzzImport.cpp", "FuzzMerged.cpp"]
config.test_source_root = here
config.test_exec_root = os.path.join(config.build_dir, "test")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_dir, "bin"), config.llvm_tools,
     # conda-forge has FileCheck there.
     os.path.join(config.llvm_tools, "../libexec/llvm"), config.environment["PATH"]])
config.environment["RC_PARAMS"] = "seed=1"

plugin = os.path.join(config.build_dir, "lib", "footfall", "footfall_pass.so")
# AddressSanitizer reserves terabytes of addresses, so it has to watch what is used.
little_memory = ("export ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=2000"
                 if "sanitized" in lit_config.params else "ulimit -v 1000000")
config.substitutions += [
    ("%little_memory", little_memory),
    ("%program", f"{sys.executable} {here}/program.py %s %t"),
    ("%scratch", "rm -rf %t && mkdir -p %t && cd %t"),
    ("%instrument", f"opt -load-pass-plugin={plugin} -passes=footfall,verify -S"),
    ("%refuses", f"sh {here}/refuses.sh"),
    # Other linkers need LLVM's plugin, which conda-forge does not have.
    ("%for_lto", "" if os.path.exists(f"{config.llvm_tools}/../lib/LLVMgold.so")
     else "-fuse-ld=lld"),
    ("%python", sys.executable),
    ("%build", config.build_dir),
    ("%top", os.path.dirname(here)),
]


def works(command):
    return subprocess.run(command, shell=True, capture_output=True).returncode == 0


if works("unshare --map-root-user --mount mount -t tmpfs none /tmp"):
    config.available_features.add("namespaces")
if works("gdb -nx -batch -ex run /bin/true | grep 'exited normally'"):
    config.available_features.add("gdb")
if works("perf stat -e cpu-clock:k true"):
    config.available_features.add("perf")
# Only then does a pidfd tell how a process ended, once it has been waited for.
if tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) >= (6, 15):
    config.available_features.add("exit-status")
for extension in "avx", "avx2":
    if works(f"grep -qw {extension} /proc/cpuinfo"):
        config.available_features.add(extension)
if os.path.isdir(os.path.join(config.build_dir, "node/node_modules/@paulirish/trace_engine")):
    config.available_features.add("trace-engine")
for program in ("ccache", "dpkg-shlibdeps", "dwz", "libtoolize", "mandoc", "mold", "mpicc.openmpi",
                "sccache", "zsh"):
    if shutil.which(program):
        config.available_features.add(program)
openmp = os.path.join(config.test_exec_root, "has-openmp")
if works(f"echo 'int main() {{}}' | {config.llvm_tools}/clang -fopenmp -xc - -o {openmp} && {openmp}"):
    config.available_features.add("openmp")
if works(f"{config.llvm_tools}/clang -mtls-dialect=gnu2 -fsyntax-only -xc /dev/null"):
    config.available_features.add("tls-descriptors")
if works("cmake --help-policy CMP0155"):
    config.available_features.add("cmake-scans")
if os.geteuid() == 0:
    config.available_features.add("root")
