// Refuses a link that has an input from a release with another probe ABI.

#ifndef FOOTFALL_DRIVER_RETIREDINPUTS_H
#define FOOTFALL_DRIVER_RETIREDINPUTS_H

#include "Facts.h"

#include "llvm/Support/Error.h"

namespace footfall::driver {

llvm::Error checkInputs(const Facts &Line);

} // namespace footfall::driver

#endif
