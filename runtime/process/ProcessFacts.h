// Fills in what the header says about the process.

#ifndef FOOTFALL_RUNTIME_PROCESS_PROCESSFACTS_H
#define FOOTFALL_RUNTIME_PROCESS_PROCESSFACTS_H

#include <stdint.h>

namespace footfall::rt {

void describeProcess();

/// The header is a copy of the parent's.
void describeForkedChild(int Pid, uint64_t StartTicks);

} // namespace footfall::rt

#endif
