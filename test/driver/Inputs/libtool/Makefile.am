lib_LTLIBRARIES = libshapes.la
libshapes_la_SOURCES = shapes.cpp
libshapes_la_LDFLAGS = -no-undefined -Wl,-z,defs -export-symbols-regex area

bin_PROGRAMS = measure
measure_SOURCES = measure.cpp
measure_LDADD = libshapes.la
