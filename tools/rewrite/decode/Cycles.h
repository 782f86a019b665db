// The fixed model of what an instruction costs.

#ifndef FOOTFALL_REWRITE_DECODE_CYCLES_H
#define FOOTFALL_REWRITE_DECODE_CYCLES_H

#include <Zydis/Zydis.h>

#include <cstdint>

namespace footfall::rewrite {

uint8_t cyclesOf(const ZydisDecodedInstruction &I);

} // namespace footfall::rewrite

#endif
