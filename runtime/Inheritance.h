// What a forked child takes from its parent's arena.

#ifndef FOOTFALL_RUNTIME_INHERITANCE_H
#define FOOTFALL_RUNTIME_INHERITANCE_H

#include "RecordSet.h"

namespace footfall::rt {

/// Swaps the parent's memory for a private copy of what the child can still
/// reach. Inherited frames keep their nodes, but every count is zero and every
/// call site unused. False, and nothing changes, when memory has run out.
bool inheritArena();

/// The inherited nodes that the process has made no use of, which a finished
/// file does without. It needs the keeper's exclusion.
class UnusedNodes {
public:
  UnusedNodes();
  bool contains(Ref Header) const;

private:
  RecordSet Used;
};

} // namespace footfall::rt

#endif
