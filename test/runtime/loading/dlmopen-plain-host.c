// A plugin is loaded into new namespaces, and unloaded, hundreds of times. The
// program has no probes, so the runtime starts in a namespace.
//
// RUN: %program pass gcc
// BUILD: $CC $CFLAGS -fPIC -shared $INPUTS/job.c -o libjob.so
// BUILD: $PLAIN $CFLAGS $INPUTS/job-host.c -o prog
// EXPECT: stdout 3080 306
// EXPECT: exit 3
// EXPECT: endings exit:3
// EXPECT: calls job 306
// EXPECT: edge job tick 3060
