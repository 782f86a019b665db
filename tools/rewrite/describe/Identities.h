// Each function as its programmer knows it: its name, and its place in the
// source.

#ifndef FOOTFALL_REWRITE_DESCRIBE_IDENTITIES_H
#define FOOTFALL_REWRITE_DESCRIBE_IDENTITIES_H

#include "rewrite/Input.h"
#include "rewrite/Rewrite.h"
#include "rewrite/analyse/Module.h"

namespace footfall::rewrite {

class Identities {
public:
  Identities(const Module &M, Sources &Debug);

  /// Without debug information, its main file is from the symbol table.
  const Origin &originOf(const Function &F) const {
    return Origins[&F - M.Functions.data()];
  }
  std::string nameOf(const Function &F) const {
    return names::sourceName(F.symbol(), originOf(F).Language);
  }
  /// For code elsewhere.
  std::string nameOf(llvm::StringRef Symbol) const {
    return names::sourceName(Symbol, Ada.languageOf(Symbol));
  }

private:
  const Module &M;
  names::AdaUnits Ada;
  std::vector<Origin> Origins;
};

/// Ignores the functions that the options' patterns leave out.
llvm::Error selectFunctions(Module &M, const Identities &Known,
                            const Options &Opts);

} // namespace footfall::rewrite

#endif
