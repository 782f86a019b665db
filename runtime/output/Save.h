// Turns what has been recorded into a finished file. All but saveSetAs is for
// jobs.

#ifndef FOOTFALL_RUNTIME_OUTPUT_SAVE_H
#define FOOTFALL_RUNTIME_OUTPUT_SAVE_H

#include "system/Strings.h"

namespace footfall::rt {

/// Writes the set under the usual name, and clears it.
bool saveSet();

/// In the process, within a keeper::Turn. The keeper may have rights that the
/// process has given up, so the process makes and names the file itself.
bool saveSetAs(Slice Pattern);

/// The keeper's two steps in that. The first returns zero, NothingToSave, or
/// the negated error number. After zero, nothing may be sampled until the
/// second.
constexpr long NothingToSave = 1;
long beginSave(long Fd);
bool isSaving();
void endSave(bool IsNamed);

/// Writes the last set in place of the live file.
void saveLastSet();

} // namespace footfall::rt

#endif
