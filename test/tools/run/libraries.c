// Libraries get probes however they are found, and cannot tell. The arguments
// are plugins to load; after a '+', the last plugin loads the next one.

// RUN: %fresh && mkdir -p bin lib plugins/inner twin
// RUN: library() { gcc -O1 -shared -fpic %S/Inputs/library.c -DNAME=$1 -o "${@:2}"; }
// RUN: library linked lib/liblinked.so
// RUN: library plugin lib/libsearched.so
// RUN: library plugin plugins/a.so -Wl,-rpath,'$ORIGIN/inner'
// RUN: library plugin plugins/inner/libinner.so && cp plugins/inner/libinner.so plugins/inner/b.so
// RUN: cp plugins/a.so twin/a.so && ln -s plugins/a.so link.so
// RUN: long=$(printf '%%0200d/%%0200d/%%0200d' 1 2 3) && mkdir -p $long && cp plugins/a.so $long
// RUN: gcc -O1 %s -o bin/prog -Llib -llinked -Wl,-rpath,'$ORIGIN/../lib'
// RUN: same() { "$@" > plain && rm -f *.footfall && footfall run --quiet -- "$@" > probed 2>&1 && diff plain probed; }

// RUN: same bin/prog libsearched.so && %calls linked=1 plugin=1
// RUN: same bin/prog plugins/a.so +libinner.so && %calls plugin=2
// RUN: same bin/prog $PWD/plugins/a.so '+$ORIGIN/inner/b.so' && %calls plugin=2
// RUN: same bin/prog '${ORIGIN}/../plugins/a.so' $long/a.so && %calls plugin=2
// RUN: env LD_LIBRARY_PATH=twin footfall run --quiet bin/prog a.so && %calls plugin=3

// One file is one library under any name. Two equal files are two.
// RUN: same bin/prog ./plugins/a.so ./link.so twin/a.so plugins/../plugins/a.so && %calls plugin=4
// RUN: FileCheck %s < probed
// CHECK: {{^}}./plugins/a.so, in {{.*}}/./plugins, use 1
// CHECK-NEXT: {{^}}./plugins/a.so, in {{.*}}, use 2
// CHECK-NEXT: {{^}}twin/a.so, in {{.*}}/twin, use 1
// CHECK-NEXT: {{^}}./plugins/a.so, in {{.*}}, use 3

// The loader's errors are its own, and name the original.
// RUN: echo 'INPUT(-lm)' > script.so
// RUN: echo 'int absent(void); int plugin(void) { return absent(); }' | gcc -shared -fpic -xc - -o needy.so
// RUN: same bin/prog ./missing.so ./script.so ./needy.so ./bin && grep '^./needy.so: undefined symbol' probed

// A program that has probes still gets its libraries covered.
// RUN: footfall-cc -O1 %s -o bin/compiled -Llib -llinked -Wl,-rpath,'$ORIGIN/../lib'
// RUN: same bin/compiled plugins/a.so && %calls main=1 linked=1 plugin=1
// RUN: footfall-cc -O1 -shared -fpic %S/Inputs/library.c -DNAME=plugin -o compiled.so
// RUN: same bin/prog ./compiled.so && %calls plugin=1

// A library that cannot have probes is named, and runs as it is.
// RUN: mkdir -p lib/x86_64-linux-gnu lib64
// RUN: find lib lib64 -type d -exec cp plugins/a.so {}/token.so ';'
// RUN: footfall run bin/prog './$LIB/token.so' 2>&1 | FileCheck %s --check-prefix=TOKEN
// TOKEN: token.so, in {{.*}}, use 1
// TOKEN: footfall: ./$LIB/token.so ran without probes: only the loader knows

#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

int linked(void);

static int list(struct dl_phdr_info *module, size_t size, void *unused) {
  (void)size, (void)unused;
  if (!strstr(module->dlpi_name, "libfootfall_rt"))
    printf("loaded: %s\n", module->dlpi_name);
  return 0;
}

int main(int argc, char **argv) {
  void *last = NULL;
  if (linked() != 0)
    return 1;
  for (int i = 1; i < argc; i++) {
    last = argv[i][0] == '+'
               ? ((void *(*)(const char *))dlsym(last, "load"))(argv[i] + 1)
               : dlopen(argv[i], RTLD_NOW);
    if (!last)
      puts(dlerror());
    else if (((int (*)(void))dlsym(last, "plugin"))() != 0)
      return 1;
  }
  return dl_iterate_phdr(list, NULL);
}
