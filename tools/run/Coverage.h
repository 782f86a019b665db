// Decides which of the files that a run loads get probes, and keeps the
// account.

#ifndef FOOTFALL_RUN_COVERAGE_H
#define FOOTFALL_RUN_COVERAGE_H

#include "footfall/abi/AuditProtocol.h"
#include "run/Copies.h"
#include "run/Run.h"

namespace footfall::run {

class Coverage {
public:
  explicit Coverage(const Request &Wanted);

  /// Makes the program's copy, or says why it cannot be profiled.
  llvm::Error prepareProgram(const std::string &Path);
  FileId program() const { return ProgramId; }

  /// The copy to use for an executable that a process is starting, which may be
  /// empty. Nothing if it is some other program.
  std::optional<std::string> coverProgram(const std::string &Path, FileId File);
  /// The copy to use; empty for the original.
  std::string coverLibrary(const std::string &Path, FileId File,
                           bool IsOnRunPath);
  void noteFailure(const std::string &Path, llvm::StringRef Reason);

  /// Fills in what had to go without probes.
  void describe(Outcome &Out) const;

private:
  std::string copyOf(const std::string &Path);

  Copies Source;
  bool CoversSystem;
  /// Its real path. The file is held open so that its inode is not reused.
  std::string Program;
  Descriptor ProgramFile;
  FileId ProgramId;
  std::string ProgramCopy;
  bool ProgramHasAsked = false;
  /// By real path.
  std::map<std::string, std::vector<rewrite::LeftAlone>> Skipped;
  std::map<std::string, std::string> Failures;
};

} // namespace footfall::run

#endif
