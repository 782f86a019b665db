// The processes that started this one. A compiler cache and a configure script
// give a compiler no other sign that they are there.

#ifndef FOOTFALL_DRIVER_ANCESTORS_H
#define FOOTFALL_DRIVER_ANCESTORS_H

#include <string>
#include <vector>

namespace footfall::driver {

struct Ancestor {
  /// The executable's path, with symbolic links followed.
  std::string Program;
  std::vector<std::string> Arguments;
};

/// The nearest few, from the parent up to the build tool, if there is one. What
/// started make says nothing about a command that make runs.
std::vector<Ancestor> findAncestors();

} // namespace footfall::driver

#endif
