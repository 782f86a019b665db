// Turns what has been recorded into a finished file. Both are for jobs.

#ifndef FOOTFALL_RUNTIME_SAVE_H
#define FOOTFALL_RUNTIME_SAVE_H

#include "Strings.h"

namespace footfall::rt {

/// Writes the set and clears it. An empty pattern means the usual name.
bool saveSet(Slice Pattern);

/// Writes the last set in place of the live file.
void saveLastSet();

} // namespace footfall::rt

#endif
