// A plugin is loaded into new namespaces, and unloaded, hundreds of times. The
// program has the static runtime.
//
// RUN: %program
// BUILD: $CC $CFLAGS -fPIC -shared $INPUTS/job.c -o libjob.so
// BUILD: $CC --footfall-runtime=static $CFLAGS $INPUTS/job-host.c -o prog
// EXPECT: stdout 3080 306
// EXPECT: exit 3
// EXPECT: endings exit:3
// EXPECT: calls job 306
// EXPECT: edge job tick 3060
// EXPECT: edge job report 306
