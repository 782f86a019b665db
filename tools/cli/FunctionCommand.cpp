// footfall function

#include "cli/SharedOptions.h"
#include "report/Views.h"

using namespace llvm;

namespace footfall::cli {
namespace {

class FunctionCommand : public ProfileCommand {
public:
  StringRef name() const override { return "function"; }
  StringRef summary() const override {
    return "Show one function's callers, callees and call sites";
  }
  StringRef examples() const override {
    return "  footfall function Grid::step\n"
           "  footfall function helper@north/util.c profiles/";
  }

protected:
  std::vector<Option> ownOptions() override {
    return {
        {"NAME", "A name or symbol; NAME@FILE picks among statics", &Query}};
  }

  Error show(const report::Page &To, const profile::Profile &P) override {
    return report::printFunction(To, P, Query);
  }

private:
  std::string Query;
};

} // namespace

std::unique_ptr<Command> makeFunctionCommand() {
  return std::make_unique<FunctionCommand>();
}

} // namespace footfall::cli
