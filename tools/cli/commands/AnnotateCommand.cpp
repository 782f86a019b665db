// footfall annotate

#include "cli/options/SharedOptions.h"
#include "report/json/Json.h"
#include "report/views/Views.h"

using namespace llvm;

namespace footfall::cli {
namespace {

class AnnotateCommand : public ProfileCommand {
public:
  StringRef name() const override { return "annotate"; }
  StringRef summary() const override {
    return "Show source with counts and cost on each line";
  }
  StringRef examples() const override {
    return "  footfall annotate Grid::step\n"
           "  footfall annotate --asm Grid::step\n"
           "  footfall annotate src/grid.cpp profiles/";
  }

protected:
  std::vector<Option> ownOptions() override {
    std::vector<Option> Options{
        {"NAME_OR_FILE", "A function, or a source file", &Query},
        {"--asm", "Show a function's instructions, with their time", &Assembly},
        {"--json", "Print the lines that have figures, for a script", &Json}};
    Sources.declare(Options);
    return Options;
  }

  bool readsLines() const override { return true; }
  bool readsSystemLines() const override { return true; }
  bool showsLabels() const override { return false; }

  Error show(const report::Page &To, const profile::Profile &P) override {
    Expected<analysis::PathMap> Map = Sources.map();
    if (!Map)
      return Map.takeError();
    if (Assembly)
      return Json ? report::printAssemblyJson(To.Out, P, Query)
                  : report::printAssembly(To, P, Query, *Map);
    return Json ? report::printAnnotatedJson(To.Out, P, Query, *Map)
                : report::printAnnotated(To, P, Query, *Map);
  }

private:
  std::string Query;
  SourceOptions Sources;
  bool Assembly = false, Json = false;
};

} // namespace

std::unique_ptr<Command> makeAnnotateCommand() {
  return std::make_unique<AnnotateCommand>();
}

} // namespace footfall::cli
