// Runs a program with probes in it and in its libraries.

#ifndef FOOTFALL_RUN_RUN_H
#define FOOTFALL_RUN_RUN_H

#include "rewrite/Rewrite.h"

namespace footfall::run {

struct Request {
  /// The program's name, and its arguments.
  std::vector<std::string> Words;
  /// Its runtime directory holds the agent too.
  rewrite::Options Probes;
  bool CoversSystem = false, RecordsHeap = false;
  /// Whether to fill in Outcome::Profiles.
  bool FindsProfiles = true;
};

struct Outcome {
  struct PartlyCovered {
    std::string Path;
    std::vector<rewrite::LeftAlone> Functions;
  };
  /// A file that should have had probes, and ran without.
  struct Uncovered {
    std::string Path, Reason;
    bool IsProgram;
  };

  uint64_t Pid = 0;
  int WaitStatus = 0;
  std::vector<std::string> Profiles;
  /// The program comes first.
  std::vector<PartlyCovered> Skipped;
  std::vector<Uncovered> Failures;
};

/// An error means that the program did not start. Otherwise it has taken this
/// process's inherited descriptors with it, apart from standard error.
llvm::Expected<Outcome> runProgram(const Request &Wanted);

} // namespace footfall::run

#endif
