// Fills in what the header says about the process.

#ifndef FOOTFALL_RUNTIME_PROCESSFACTS_H
#define FOOTFALL_RUNTIME_PROCESSFACTS_H

#include "footfall/Image.h"

namespace footfall::rt {

void describeProcess(image::Header &Header);

/// \p Header is a copy of the parent's.
void describeForkedChild(image::Header &Header);

} // namespace footfall::rt

#endif
