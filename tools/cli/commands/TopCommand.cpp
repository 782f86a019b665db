// footfall top: reads the live files of a running program and its workers,
// again and again.

#include "analysis/heap/HeapSites.h"
#include "analysis/threads/Waiting.h"
#include "analysis/totals/Levels.h"
#include "analysis/totals/Lookup.h"
#include "cli/commands/RunningProfile.h"
#include "cli/options/SharedOptions.h"
#include "input/CodeReader.h"
#include "profile/Builder.h"
#include "report/views/Views.h"
#include "trace/Interval.h"
#include "trace/Reader.h"

#include "llvm/Support/Process.h"

#include <thread>

using namespace llvm;

namespace footfall::cli {
namespace {

constexpr unsigned DefaultRows = 20;
/// The titles and the legend.
constexpr unsigned OtherLines = 6;

/// \p Since may be null.
Expected<profile::Profile> readLive(unsigned Pid, trace::Intervals *Since) {
  Expected<std::vector<std::string>> Paths = findLiveFiles(Pid);
  if (!Paths)
    return Paths.takeError();
  profile::Builder Sum;
  static input::CodeReader Code(input::Lines::None);
  for (const std::string &Path : *Paths) {
    Expected<trace::Trace> File = trace::readTrace(Path);
    // A worker may have ended since it was listed.
    if (!File && &Path == Paths->data())
      return File.takeError();
    if (!File) {
      consumeError(File.takeError());
      continue;
    }
    if (Since)
      Since->subtractEarlier(*File);
    trace::Member Live{Path, std::move(*File)};
    Sum.add(*Live.Set, Path, Code.read(Live));
  }
  if (Since)
    Since->endRound();
  return Sum.finish();
}

class TopCommand : public Command {
public:
  StringRef name() const override { return "top"; }
  StringRef summary() const override {
    return "Watch a running program's hottest functions";
  }
  StringRef examples() const override {
    return "  footfall top $(pidof server)\n"
           "  footfall top --last --interval 5000 $(cat nginx.pid)\n"
           "  footfall top --count 1 1234";
  }

  std::vector<Option> options() override {
    std::vector<Option> Options{
        {"PID", "A process that has probes", &Pid},
        {"--interval", "Milliseconds between views (default 1000)", &IntervalMs,
         "MS"},
        {"--last", "Show only the last interval, and not the sum so far",
         &IsOfInterval},
        {"--metric", "What to show and rank by", &Metric, "NAME"},
        {"--count", "Stop after this many views", &Count, "N"}};
    Output.declare(Options);
    return Options;
  }

  Error run() override {
    if (Error E = IsOfInterval ? read().takeError() : Error::success())
      return E;
    for (unsigned Shown = 0; !Count || Shown != Count; ++Shown) {
      if (Shown || IsOfInterval)
        std::this_thread::sleep_for(std::chrono::milliseconds(IntervalMs));
      Expected<profile::Profile> P = read();
      if (!P && !Shown && !IsOfInterval)
        return P.takeError();
      if (!P) {
        consumeError(P.takeError());
        errs() << "footfall: process " << Pid << " has ended\n";
        break;
      }
      if (Metric.empty())
        P->Chosen = analysis::findWorkMetric(*P);
      else if (Error E = analysis::findMetric(*P, Metric).moveInto(P->Chosen))
        return createStringError("--metric: " + toString(std::move(E)));
      analysis::settleLevels(*P);
      analysis::liftHeapToUsers(*P, P->mainMetric());
      Output.label(*P);
      draw(*P, Shown == 0);
      if (outs().has_error())
        break;
    }
    return Error::success();
  }

private:
  /// A second try covers the moment in which a save moves the file.
  Expected<profile::Profile> read() {
    trace::Intervals *Since = IsOfInterval ? &Readings : nullptr;
    if (auto P = expectedToStdOptional(readLive(Pid, Since)))
      return std::move(*P);
    return readLive(Pid, Since);
  }

  void draw(const profile::Profile &P, bool IsFirst) const {
    if (sys::Process::StandardOutIsDisplayed())
      outs() << "\033[H\033[J";
    else if (!IsFirst)
      outs() << '\n';
    if (IsOfInterval)
      Output.page().line("In the last interval:", report::Ink::Bold);
    // The summary can be of any length, and must not scroll away.
    std::string Heading;
    raw_string_ostream Stream(Heading);
    analysis::Flat Figures = analysis::flatten(P);
    report::printSummary({Stream, Output.page().Width, Output.page().HasColour},
                         P, Figures);
    outs() << Heading;
    size_t Rows = terminalRows(), Used = count(Heading, '\n') + OtherLines;
    report::printFunctions(
        Output.page(), P, Figures,
        {{P.mainMetric()}, Rows > Used ? Rows - Used : DefaultRows});
    outs().flush();
  }

  unsigned Pid = 0, IntervalMs = 1000, Count = 0;
  bool IsOfInterval = false;
  std::string Metric;
  trace::Intervals Readings;
  PageOptions Output;
};

} // namespace

std::unique_ptr<Command> makeTopCommand() {
  return std::make_unique<TopCommand>();
}

} // namespace footfall::cli
