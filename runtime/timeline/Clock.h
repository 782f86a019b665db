// The timeline's clock, and what the file says about it.

#ifndef FOOTFALL_RUNTIME_TIMELINE_CLOCK_H
#define FOOTFALL_RUNTIME_TIMELINE_CLOCK_H

#include "arena/Arena.h"

namespace footfall::rt::clock {

inline file::TimelineFacts &facts() { return arena::header().Time; }
inline bool isChosen() { return facts().Source != file::Clock::None; }

/// Once, within a keeper::Turn.
void choose();

/// For the program's threads.
uint64_t readTicks();
/// For the keeper, which cannot call the C library.
uint64_t readSteps();

/// Measures the rate again, over all the time since the clock was chosen.
void fit();

uint64_t stepsIn(uint64_t Nanoseconds);

} // namespace footfall::rt::clock

#endif
