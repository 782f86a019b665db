// Starts, stops and clears recording without touching a counter. All but isOn
// and noteOn is for jobs.

#ifndef FOOTFALL_RUNTIME_MEASURE_RECORDING_H
#define FOOTFALL_RUNTIME_MEASURE_RECORDING_H

#include <stdint.h>

namespace footfall::rt::recording {

/// Begins an empty set, in a process whose counters are its own.
void begin(bool On);

/// In a process that takes over from its keeper.
void resume();

/// The header says the same, but a forked child would find there what its
/// parent did after the fork. Relaxed: outside a job it only answers a
/// query.
[[gnu::visibility("hidden")]] extern bool IsOn;
inline bool isOn() { return __atomic_load_n(&IsOn, __ATOMIC_RELAXED); }

/// In a process whose keeper has done setOn.
void noteOn(bool On);

/// These return false, and change nothing, when memory has run out.
bool setOn(bool On);
bool clear();

/// Copies every counter, for image::Reading::Snapshot.
bool takeSnapshot();
/// Clears what the snapshot holds. Calls made since then stay.
void dropSnapshot();

/// Brings the header's ElapsedNs up to \p Now.
void updateElapsed(uint64_t Now);

} // namespace footfall::rt::recording

#endif
