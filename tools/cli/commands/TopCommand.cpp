// footfall top: reads a running program's live file again and again.

#include "cli/commands/RunningProfile.h"
#include "cli/options/SharedOptions.h"
#include "input/CodeReader.h"
#include "profile/Builder.h"
#include "report/views/Views.h"
#include "trace/Reader.h"

#include "llvm/Support/Process.h"

#include <thread>

using namespace llvm;

namespace footfall::cli {
namespace {

constexpr unsigned DefaultRows = 20;
/// The summary, the titles and the legend.
constexpr unsigned OtherLines = 9;

Expected<profile::Profile> readLive(unsigned Pid) {
  Expected<std::string> Path = findLiveFile(Pid);
  if (!Path)
    return Path.takeError();
  Expected<trace::Trace> File = trace::readTrace(*Path);
  if (!File)
    return File.takeError();
  profile::Builder Sum;
  static input::CodeReader Code(input::Lines::None);
  trace::Member Live{*Path, std::move(*File)};
  Sum.add(*Live.Set, *Path, Code.read(Live));
  return Sum.finish();
}

/// A second try covers the moment in which a save moves the file.
Expected<profile::Profile> readLivePatiently(unsigned Pid) {
  if (std::optional<profile::Profile> P = expectedToStdOptional(readLive(Pid)))
    return std::move(*P);
  return readLive(Pid);
}

class TopCommand : public Command {
public:
  StringRef name() const override { return "top"; }
  StringRef summary() const override {
    return "Watch a running program's hottest functions";
  }
  StringRef examples() const override {
    return "  footfall top $(pidof server)\n"
           "  footfall top --count 1 1234";
  }

  std::vector<Option> options() override {
    std::vector<Option> Options{
        {"PID", "A process that has probes", &Pid},
        {"--interval", "Milliseconds between views (default 1000)", &IntervalMs,
         "MS"},
        {"--count", "Stop after this many views", &Count, "N"}};
    Output.declare(Options);
    return Options;
  }

  Error run() override {
    for (unsigned Shown = 0; !Count || Shown != Count; ++Shown) {
      if (Shown)
        std::this_thread::sleep_for(std::chrono::milliseconds(IntervalMs));
      Expected<profile::Profile> P = readLivePatiently(Pid);
      if (!P && !Shown)
        return P.takeError();
      if (!P) {
        consumeError(P.takeError());
        errs() << "footfall: process " << Pid << " has ended\n";
        break;
      }
      Output.label(*P);
      draw(*P, Shown == 0);
      if (outs().has_error())
        break;
    }
    return Error::success();
  }

private:
  void draw(const profile::Profile &P, bool IsFirst) const {
    if (sys::Process::StandardOutIsDisplayed())
      outs() << "\033[H\033[J";
    else if (!IsFirst)
      outs() << '\n';
    unsigned Rows = terminalRows();
    report::printFlat(Output.page(), P,
                      {{P.mainMetric()},
                       Rows > OtherLines ? Rows - OtherLines : DefaultRows});
    outs().flush();
  }

  unsigned Pid = 0, IntervalMs = 1000, Count = 0;
  PageOptions Output;
};

} // namespace

std::unique_ptr<Command> makeTopCommand() {
  return std::make_unique<TopCommand>();
}

} // namespace footfall::cli
