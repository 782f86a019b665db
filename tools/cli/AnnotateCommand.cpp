// footfall annotate

#include "cli/SharedOptions.h"
#include "report/Views.h"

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
           "  footfall annotate src/grid.cpp profiles/";
  }

protected:
  std::vector<Option> ownOptions() override {
    return {{"NAME_OR_FILE", "A function, or a source file", &Query}};
  }

  Error show(const report::Page &To, const profile::Profile &P) override {
    return report::printAnnotated(To, P, Query);
  }

private:
  std::string Query;
};

} // namespace

std::unique_ptr<Command> makeAnnotateCommand() {
  return std::make_unique<AnnotateCommand>();
}

} // namespace footfall::cli
