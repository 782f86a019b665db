// Recognises the throwaway programs that a build system runs to learn about the
// machine. Nobody wants their profiles.

#ifndef FOOTFALL_DRIVER_CONFIGURECHECKS_H
#define FOOTFALL_DRIVER_CONFIGURECHECKS_H

#include "Facts.h"

namespace footfall::driver {

/// \p Line must link.
bool linksConfigureCheck(const Facts &Line);

} // namespace footfall::driver

#endif
