// What a forked child takes from its parent's arena.

#ifndef FOOTFALL_RUNTIME_FORK_INHERITANCE_H
#define FOOTFALL_RUNTIME_FORK_INHERITANCE_H

#include "tree/RecordSet.h"

namespace footfall::rt::inherit {

// In the thread that forks.

/// Before the fork. Only leases say who called a coarse node, and the parent
/// goes on to change them. So they are noted in memory that the child will have
/// to itself.
void noteStack();
bool hasStack();
/// In a child that has a keeper, which then brings over the cursor's path.
void handOverStack();
/// After the fork, on both sides.
void forgetStack();

// In a child's keeper.

/// Makes a blank arena, in ordinary memory, whose own records come after the
/// first \p Used bytes. The parent's is now at \p Parent.
bool beginArena(const char *Parent, uint64_t Used);

/// Brings over the modules and the header's texts. \p Store is a descriptor of
/// what the arena now starts in.
void essentials(Ref NewestModule, long Store);

/// Each brings over a record, and what it refers to, unless it is there. False
/// if no ancestor has it.
bool nodeAround(Ref Place);
bool unit(Ref Record);

/// Brings over each node that a probe has counted in.
void usedNodes();

// In a child whose parent's keeper cannot help.

/// Swaps the parent's memory for a private copy, with every count at zero and
/// every call site unused. False, and nothing changes, when memory has run out.
bool everything();

/// Notes the loss if probes have counted in nodes that can no longer be had.
void checkForLostNodes();

/// The inherited nodes that the process has made no use of, which a finished
/// file does without.
class UnusedNodes {
public:
  UnusedNodes();
  UnusedNodes(const UnusedNodes &) = delete;
  UnusedNodes &operator=(const UnusedNodes &) = delete;
  ~UnusedNodes() { Used.release(); }

  bool contains(Ref Header) const;

private:
  RecordSet Used;
};

} // namespace footfall::rt::inherit

#endif
