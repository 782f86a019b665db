// footfall replay

#include "cli/options/ProgressLine.h"
#include "cli/options/SharedOptions.h"
#include "cli/options/TimelineOptions.h"
#include "report/views/TimelineViews.h"

using namespace llvm;

namespace footfall::cli {
namespace {

class ReplayCommand : public Command {
public:
  StringRef name() const override { return "replay"; }
  StringRef summary() const override {
    return "Show a timeline as indented calls";
  }
  StringRef examples() const override {
    return "  footfall replay --depth 3\n"
           "  footfall replay --function handle --min-duration 1ms\n"
           "  footfall replay --from 1.5s --to 1.51s --thread 'worker*'";
  }

  std::vector<Option> options() override {
    std::vector<Option> Options;
    Inputs.declarePaths(Options);
    Inputs.declareFilters(Options);
    erase_if(Options, [](const Option &O) {
      return O.Name == "--inlined" || O.Name == "--group-templates";
    });
    Timeline.declare(Options);
    Options.push_back({"--unfold", "Show each repeat of a call", &Unfolds});
    Options.push_back(
        {"--counts", "Only count each function's calls", &Counts});
    Options.push_back({"--json", "Print it for a script", &Json});
    Output.declare(Options);
    return Options;
  }

  Error run() override {
    profile::Profile P;
    Expected<analysis::Excerpt> Part = Timeline.load(Inputs, P);
    if (!Part)
      return Part.takeError();
    if (!Json)
      Output.label(P);
    ProgressLine Bar("reading events");
    if (Counts) {
      Part->Tell = Bar.listener();
      analysis::CallCounts Calls = analysis::countCalls(P, *Part);
      Bar.clear();
      if (Json)
        report::printCountsJson(outs(), P, Calls);
      else
        report::printCounts(Output.page(), P, Calls);
      return Error::success();
    }

    // A pager would have the line drawn over its text, and JSON leaves its own
    // line open.
    bool SharesTerminal = outs().is_displayed();
    if (SharesTerminal ? !Json : outs().supportsSeeking())
      Part->Tell = Bar.listener();
    report::ReplayOptions Options{!Unfolds, [&] {
                                    if (SharesTerminal)
                                      Bar.clear();
                                    return !outs().has_error();
                                  }};
    if (Json)
      report::printReplayJson(outs(), P, *Part, Options);
    else
      report::printReplay(Output.page(), P, *Part, Options);
    return Error::success();
  }

private:
  InputOptions Inputs;
  ExcerptOptions Timeline;
  PageOptions Output;
  bool Unfolds = false, Counts = false, Json = false;
};

} // namespace

std::unique_ptr<Command> makeReplayCommand() {
  return std::make_unique<ReplayCommand>();
}

} // namespace footfall::cli
