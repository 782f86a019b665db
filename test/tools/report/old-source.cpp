// A source that is older than the system's headers does not make them suspect.
//
// RUN: %scratch && cp %s old.cpp && touch -d 2001-01-01 old.cpp
// RUN: footfall-c++ -O2 -g --footfall-granularity=block old.cpp -o prog && ./prog
// RUN: footfall annotate basic_string.h > listing 2>&1
// RUN: grep _M_ listing && not grep modified listing

#include <string>

int main(int, char **argv) { return std::string(argv[0]).empty(); }
