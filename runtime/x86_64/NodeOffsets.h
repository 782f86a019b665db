// The offsets in ProbeABI.h that Trampolines.S needs, for the assembler.

#ifndef FOOTFALL_RUNTIME_X86_64_NODEOFFSETS_H
#define FOOTFALL_RUNTIME_X86_64_NODEOFFSETS_H

#define SLOT_COUNT 8
#define NODE_KEY 16
#define NODE_SLOTS 64
#define TABLE_ENTRIES 8
#define TABLE_MASK 6

#ifndef __ASSEMBLER__

#include "footfall/abi/ProbeABI.h"

namespace footfall::abi {

static_assert(SLOT_COUNT == SlotCountOffset && NODE_KEY == NodeKeyOffset &&
              NODE_SLOTS == NodeSlotsOffset &&
              TABLE_ENTRIES == TableEntriesOffset &&
              TABLE_MASK == TableMaskOffset);

} // namespace footfall::abi

#endif
#endif
