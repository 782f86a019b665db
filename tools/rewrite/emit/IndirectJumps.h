// Jump tables and the addresses of labels still lead into the old code. So each
// indirect jump looks its target up, in a map with an entry for each old byte.

#ifndef FOOTFALL_REWRITE_EMIT_INDIRECTJUMPS_H
#define FOOTFALL_REWRITE_EMIT_INDIRECTJUMPS_H

#include "rewrite/analyse/Liveness.h"
#include "rewrite/emit/Emitter.h"

namespace footfall::rewrite {

/// Zero if the function needs no map.
uint64_t jumpMapSize(const Function &F);

/// \p NewPlaces is by instruction, and zero for one that was left out.
std::string makeJumpMap(const Function &F, Address Map,
                        llvm::ArrayRef<Address> NewPlaces);

/// Jumps to the new place of the target in \p Pointer. If that is not in the
/// function, it goes on, with the registers as they were, to the code that \p
/// Otherwise writes.
void translateJump(Emitter &Out, const Function &F, Address Map,
                   Operand Pointer, RegisterSet Live, RegisterSet LiveInTables,
                   const std::function<void()> &Otherwise);

} // namespace footfall::rewrite

#endif
