// The agent's end of the conversation with `footfall run`. Every function needs
// the loader's lock, and does nothing if nobody answers.

#ifndef FOOTFALL_AUDIT_SUPERVISOR_H
#define FOOTFALL_AUDIT_SUPERVISOR_H

#include "footfall/abi/AuditProtocol.h"
#include "system/Strings.h"

namespace footfall::audit::supervisor {

/// False if \p SocketName cannot be one.
bool setAddress(rt::Slice SocketName);

/// The answer lasts until the next call of any of these functions.
const Answer &askForCopy(Topic About, rt::Slice Path, FileId File);

void reportFailure(rt::Slice Path, rt::Slice Reason);
void reportRecording(char *const *Environment);

} // namespace footfall::audit::supervisor

#endif
