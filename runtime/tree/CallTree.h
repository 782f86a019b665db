// Finding a function's node when its probe could not. Nothing here returns
// null: when memory has run out, the node is a scratch one.

#ifndef FOOTFALL_RUNTIME_TREE_CALLTREE_H
#define FOOTFALL_RUNTIME_TREE_CALLTREE_H

#include "tree/Nodes.h"

namespace footfall::rt {

/// For a function, at \p Code, that has just been entered.
extern "C" Node *footfallEnter(const abi::Function *F, uint64_t Code,
                               const uint64_t *Return);

/// For a rewritten function that is running, and has lost track of its node.
/// \p Flags is NodeRestoresCursor or zero.
Node *findLostNode(const abi::Function &F, uint8_t Flags, bool FlagsAreKnown);

} // namespace footfall::rt

#endif
