// Saves the flight recorder when the function that the user named has been
// slow. All of it is for jobs.

#ifndef FOOTFALL_RUNTIME_TIMELINE_SLOWCALLS_H
#define FOOTFALL_RUNTIME_TIMELINE_SLOWCALLS_H

#include <stdint.h>

namespace footfall::rt::slow {

bool isWatched();

/// A call has ended after more than the given time. \p Id is its slot's.
void noteCall(uint32_t Id);

void saveIfNoticed();

/// The call is in a set that has been saved or cleared.
void forgetNotice();

} // namespace footfall::rt::slow

#endif
