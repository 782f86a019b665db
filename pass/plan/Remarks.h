// The optimiser's reasons for not inlining a call or vectorising a loop.

#ifndef FOOTFALL_PASS_PLAN_REMARKS_H
#define FOOTFALL_PASS_PLAN_REMARKS_H

#include "plan/Plan.h"

#include "llvm/IR/PassManager.h"

#include <map>

namespace footfall::pass {

class Remarks {
public:
  /// These three follow the pipeline.
  void begin(llvm::LLVMContext &Of) { Context = &Of; }
  void beforePass(llvm::StringRef Name);
  void afterPass(llvm::StringRef Name);

  /// Gives \p Plan those that still apply to it, and that a user could act on.
  void addTo(FunctionPlan &Plan, llvm::FunctionAnalysisManager &Analyses) const;

private:
  class Listener;
  struct Found {
    metadata::Remark::Kind Is;
    std::string Reason;
  };
  /// A function, the callee if it is of a call, a line and a column.
  using Key = std::tuple<std::string, std::string, unsigned, unsigned>;

  const Found *find(const llvm::Function &F, llvm::StringRef Callee,
                    const llvm::DebugLoc &Where) const;

  llvm::LLVMContext *Context = nullptr;
  std::map<Key, Found> All;
};

} // namespace footfall::pass

#endif
