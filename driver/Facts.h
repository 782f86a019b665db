// What a clang command line will do, as far as the wrapper has to know.

#ifndef FOOTFALL_DRIVER_FACTS_H
#define FOOTFALL_DRIVER_FACTS_H

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace footfall::driver {

enum class Link : uint8_t {
  None,
  /// An executable or a shared library that the loader will load.
  Dynamic,
  Static,
  /// An executable without the C library.
  Freestanding,
};

struct Facts {
  /// False for a line that only asks a question, or that clang will reject.
  bool Builds = false;
  /// Set if the output is not for x86-64 Linux.
  std::string ForeignTarget;
  /// An option that probes cannot be compiled with, if there is one.
  std::string Obstacle;

  bool CompilesSource = false;
  bool CompilesIR = false;
  /// The program wants entry hooks of its own after inlining.
  bool HasEntryHooks = false;
  /// The user asked for something that makes clang track source locations.
  bool TracksLocations = false;
  /// The user has the optimiser make or use a profile of its own.
  bool IsForProfiles = false;
  /// With -g0.
  bool ForbidsDebugInfo = false;
  /// It names the lld that goes with clang. No other linker loads our plugin.
  bool UsesOwnLld = false;
  /// Its probes can be left to that linker.
  bool MayDefer = false;
  bool OnlyPreprocesses = false;
  /// It does so as a cache may ask: with line markers; or as sccache has it,
  /// with less than all the text, and to standard output.
  bool WritesLineMarkers = false, PreprocessesForCache = false;
  /// As Go does, with -### and no file.
  bool AsksForVersion = false;
  /// The user says what the source's directory is to be called.
  bool MapsPaths = false;

  /// As from metadata::codeFlags.
  std::string CodeFlags;

  /// Also for a partial link, which Links leaves out.
  bool RunsLinker = false;
  Link Links = Link::None;
  std::string Output = "a.out";
  /// The files, and the values of -l and -L.
  std::vector<std::string> Inputs, Libraries, LibraryDirectories;
  bool MakesLibrary = false;
  bool HasRunPath = false;
  /// Empty for the usual one.
  std::string Entry;

  /// \p Step is "built" or "linked".
  std::string foreignTargetWarning(const std::string &Step) const {
    return "'" + ForeignTarget +
           "' is not x86-64 Linux with glibc, so this is " + Step +
           " without probes";
  }
};

/// \p Words has no response files left in it.
Facts classify(llvm::ArrayRef<const char *> Words);

} // namespace footfall::driver

#endif
