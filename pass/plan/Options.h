// What the user asked of the pass.

#ifndef FOOTFALL_PASS_PLAN_OPTIONS_H
#define FOOTFALL_PASS_PLAN_OPTIONS_H

#include <string>
#include <vector>

namespace footfall::pass {

struct Options {
  bool CountBlocks = false, IsLight = false;
  std::vector<std::string> Include;
  std::vector<std::string> Exclude;
  /// The front end marked every function that lacks no_instrument_function.
  bool Marked = false;
  /// The marks are the program's own request for entry hooks, and must stay.
  bool KeepMarks = false;
  /// Source locations that are not debug information were made for the pass
  /// alone.
  bool DropLocations = false;
  bool Timeline = false;
  /// In instructions. See Events.h.
  unsigned UntimedBelow = 0;
  /// For the unit. Empty unless a wrapper has seen the command line.
  std::string CodeFlags;
  /// The linker will load the plugin. See Deferral.h.
  bool MayDefer = false;
};

} // namespace footfall::pass

#endif
