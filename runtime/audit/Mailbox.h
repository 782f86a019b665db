// The agent's way to `footfall run` when a socket could be fatal. Every
// function needs the loader's lock.

#ifndef FOOTFALL_AUDIT_MAILBOX_H
#define FOOTFALL_AUDIT_MAILBOX_H

#include "footfall/abi/AuditProtocol.h"
#include "system/Strings.h"

namespace footfall::audit::mailbox {

void setAddress(rt::Slice SocketName);

/// Whether this thread may have a seccomp filter that `footfall run` has not.
bool isNeeded();
bool isOfProgram(FileId Executable);

/// Call this before the program runs, since a filter may forbid it.
void attach();

/// False if there was no answer.
bool ask(const Question &Asked, Answer &Heard);

} // namespace footfall::audit::mailbox

#endif
