// Takes the place of FatalSignals.cpp in the static runtime, which cannot wrap
// the C library's functions and so could not hide a handler from the program.

#include "Signals.h"

void footfall::rt::watchFatalSignals() {}
