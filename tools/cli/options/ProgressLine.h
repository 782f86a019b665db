// Shows how far a long job has got, if standard error is a terminal.

#ifndef FOOTFALL_CLI_OPTIONS_PROGRESSLINE_H
#define FOOTFALL_CLI_OPTIONS_PROGRESSLINE_H

#include "analysis/timeline/EventTotals.h"

#include <chrono>

namespace footfall::cli {

class ProgressLine {
public:
  explicit ProgressLine(llvm::StringRef Job) : Job(Job) {}
  ProgressLine(const ProgressLine &) = delete;
  ~ProgressLine() { clear(); }

  /// Null where there is nobody to tell.
  analysis::Progress listener();

  /// Makes way for other text on the terminal. It comes back after a pause.
  void clear();

private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds Pause{300};

  llvm::StringRef Job;
  Clock::time_point Due = Clock::now() + Pause;
  bool IsShown = false;
};

} // namespace footfall::cli

#endif
