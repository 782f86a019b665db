// The file that is being rewritten, and its sources, which every phase reads.

#ifndef FOOTFALL_REWRITE_INPUT_H
#define FOOTFALL_REWRITE_INPUT_H

#include "object/ElfFile.h"
#include "object/Sources.h"

namespace footfall::rewrite {

using namespace objects;

} // namespace footfall::rewrite

#endif
