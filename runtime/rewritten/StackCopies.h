// Keeps the frame table right for coroutines that take turns on one stack.

#ifndef FOOTFALL_RUNTIME_REWRITTEN_STACKCOPIES_H
#define FOOTFALL_RUNTIME_REWRITTEN_STACKCOPIES_H

#include <stdint.h>

namespace footfall::rt {

/// The program is about to copy these bytes, which may hold frames.
extern "C" void footfallCopy(uint64_t To, uint64_t From, uint64_t Size);

} // namespace footfall::rt

#endif
