// The timeline's clock, and what the file says about it.

#ifndef FOOTFALL_RUNTIME_CLOCK_H
#define FOOTFALL_RUNTIME_CLOCK_H

#include "Arena.h"

namespace footfall::rt::clock {

inline file::TimelineFacts &facts() { return arena::header().Time; }
inline bool isChosen() { return facts().Source != file::Clock::None; }

/// Once, under the keeper's exclusion.
void choose();

uint64_t readTicks();
inline uint64_t readSteps() { return readTicks() >> file::StepBits; }

/// Measures the rate again, over all the time since the clock was chosen.
void fit();

uint64_t stepsIn(uint64_t Nanoseconds);

} // namespace footfall::rt::clock

#endif
