// Notes the locks that a thread takes and gives up. See abi/Locks.h.

#ifndef FOOTFALL_PASS_PROBES_LOCKPROBES_H
#define FOOTFALL_PASS_PROBES_LOCKPROBES_H

#include "llvm/IR/InstrTypes.h"

namespace footfall::pass {

/// If \p Call is one that needs it.
void insertLockNote(llvm::CallBase &Call);

} // namespace footfall::pass

#endif
