// A plugin is loaded into new namespaces, and unloaded, hundreds of times. The
// program has the shared runtime.
//
// RUN: llvm-readelf -l %build/lib/footfall/libfootfall_rt.so | grep 'TLS .*[08] R  *0x8$'
// RUN: %program pass gcc pass+timeline
// BUILD: $CC $CFLAGS -fPIC -shared $INPUTS/job.c -o libjob.so $(test $CFLAGS = -O2 || echo -Wl,--build-id=none)
// BUILD: $CC $CFLAGS $INPUTS/job-host.c -o prog
// EXPECT: stdout 3080 306
// EXPECT: exit 3
// EXPECT: endings exit:3
// EXPECT: calls job 306
// EXPECT: edge job job 0
// EXPECT: edge job tick 3060
// EXPECT: edge job report 306
