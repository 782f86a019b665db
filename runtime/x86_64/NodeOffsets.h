// The offsets of the probe ABI that the assembly needs.

#ifndef FOOTFALL_RUNTIME_X86_64_NODEOFFSETS_H
#define FOOTFALL_RUNTIME_X86_64_NODEOFFSETS_H

#define SLOT_COUNT 8
#define NODE_KEY 16
#define NODE_SLOTS 64
#define TABLE_ENTRIES 8
#define TABLE_MASK 6
#define TABLE_SHIFT 4
#define LEASE_KEY 8
#define LEASE_MARK (-1)
#define WORDS_BUSY_AT 12
#define WORDS_NODE_TABLE 160
#define WORDS_LAST_CALL 168

#ifndef __ASSEMBLER__

#include "footfall/abi/LightABI.h"
#include "footfall/format/Image.h"

namespace footfall::abi {

static_assert(SLOT_COUNT == SlotCountOffset && NODE_KEY == NodeKeyOffset &&
              NODE_SLOTS == NodeSlotsOffset &&
              TABLE_ENTRIES == TableEntriesOffset &&
              TABLE_MASK == TableMaskOffset && TABLE_SHIFT == TableShift &&
              LEASE_KEY == __builtin_offsetof(image::Lease, Key) &&
              uint64_t(LEASE_MARK) == image::Lease::Mark &&
              WORDS_BUSY_AT == __builtin_offsetof(ThreadWords, BusyAt) &&
              WORDS_NODE_TABLE == NodeTableOffset &&
              WORDS_LAST_CALL == LastCallOffset);

} // namespace footfall::abi

#endif
#endif
