// Instrumented copies of executables and libraries, made on demand.

#ifndef FOOTFALL_RUN_COPIES_H
#define FOOTFALL_RUN_COPIES_H

#include "rewrite/Rewrite.h"
#include "run/Cache.h"

#include <map>
#include <variant>

namespace footfall::run {

struct Copy {
  /// Empty if the original has probes already.
  std::string Path;
  std::vector<rewrite::LeftAlone> Skipped;
};

class Copies {
public:
  explicit Copies(rewrite::Options Wanted) : Wanted(std::move(Wanted)) {}

  /// For what is at \p Path now. The copy stays for as long as this object
  /// does.
  llvm::Expected<Copy> get(const std::string &Path);

private:
  llvm::Expected<Copy> make(const std::string &Path,
                            const std::string &Contents);
  llvm::Expected<std::string> keyFor(const std::string &Contents,
                                     const std::string &DebugFile);

  rewrite::Options Wanted;
  /// A program that has probes needs neither of these.
  std::optional<Cache> Store;
  std::string OwnBuild;
  /// A copy or an error's message, by path and hash of the contents.
  std::map<std::pair<std::string, std::string>, std::variant<Copy, std::string>>
      Known;
};

} // namespace footfall::run

#endif
