// footfall function

#include "analysis/totals/Lookup.h"
#include "cli/options/SharedOptions.h"
#include "cli/options/TimelineOptions.h"
#include "report/json/Json.h"
#include "report/views/Views.h"

using namespace llvm;

namespace footfall::cli {
namespace {

class FunctionCommand : public ProfileCommand {
public:
  StringRef name() const override { return "function"; }
  StringRef summary() const override {
    return "Show one function's callers, callees, call sites and durations";
  }
  StringRef examples() const override {
    return "  footfall function Grid::step\n"
           "  footfall function helper@north/util.c profiles/";
  }

protected:
  std::vector<Option> ownOptions() override {
    return {{"NAME", "A name or symbol; NAME@FILE picks among statics", &Query},
            {"--durations", "Time its calls, however long the timeline is",
             &Durations},
            {"--json", "Print it for a script", &Json}};
  }

  bool ranksForPeople() const override { return !Json; }
  bool readsLines() const override { return false; }
  bool showsLabels() const override { return !Json; }

  Error show(const report::Page &To, const profile::Profile &P) override {
    // A bad name must not wait for a pass over the events.
    if (Durations)
      if (Error E = analysis::findOneFunction(P, analysis::flatten(P), Query)
                        .takeError())
        return E;
    std::optional<analysis::Durations> Lengths;
    if (Error E = findDurations(P, Durations).moveInto(Lengths))
      return E;
    const analysis::Durations *Known = Lengths ? &*Lengths : nullptr;
    return Json ? report::printFunctionJson(To.Out, P, Query, Known)
                : report::printFunction(To, P, Query, Known);
  }

private:
  std::string Query;
  bool Durations = false, Json = false;
};

} // namespace

std::unique_ptr<Command> makeFunctionCommand() {
  return std::make_unique<FunctionCommand>();
}

} // namespace footfall::cli
