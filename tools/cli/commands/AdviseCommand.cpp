// footfall advise

#include "analysis/totals/Lookup.h"
#include "cli/options/SharedOptions.h"
#include "report/advice/AdviceView.h"

using namespace llvm;

namespace footfall::cli {
namespace {

constexpr unsigned UsualLimit = 10;

class AdviseCommand : public Command {
public:
  StringRef name() const override { return "advise"; }
  StringRef summary() const override {
    return "List what to change first, by the time at stake";
  }
  StringRef examples() const override {
    return "  footfall advise\n"
           "  footfall advise --focus parse out/";
  }

  std::vector<Option> options() override {
    std::vector<Option> Options{
        {"--limit", "Show at most this many entries", &Limit, "N"},
        {"--all", "Show every entry", &All},
        {"--json", "Print everything, for a script", &Json}};
    Inputs.declarePaths(Options);
    Inputs.declareFilters(Options);
    Output.declare(Options);
    return Options;
  }

  Error run() override {
    if (Inputs.GroupsTemplates || Inputs.SplitsInlined)
      return createStringError(
          "advice is about the functions as they were compiled; leave out "
          "--inlined and --group-templates");
    Expected<profile::Profile> P = Inputs.load();
    if (!P)
      return P.takeError();
    if (Error E = analysis::findMetric(*P, "time").takeError())
      return createStringError("advice is ranked by time, but " +
                               toString(std::move(E)));
    const analysis::AdviceList List = advise(*P, analysis::flatten(*P));
    if (Json) {
      report::printAdviceJson(outs(), *P, List);
      return Error::success();
    }
    Output.label(*P);
    report::printAdvice(Output.page(), *P, List,
                        All     ? SIZE_MAX
                        : Limit ? Limit
                                : UsualLimit);
    return Error::success();
  }

private:
  unsigned Limit = 0;
  bool All = false, Json = false;
  InputOptions Inputs;
  PageOptions Output;
};

} // namespace

std::unique_ptr<Command> makeAdviseCommand() {
  return std::make_unique<AdviseCommand>();
}

} // namespace footfall::cli
