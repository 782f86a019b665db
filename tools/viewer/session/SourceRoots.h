// Where sources may be read from. A profile names its sources, and a profile
// may come from anyone.

#ifndef FOOTFALL_VIEWER_SESSION_SOURCEROOTS_H
#define FOOTFALL_VIEWER_SESSION_SOURCEROOTS_H

#include "analysis/source/Sources.h"

#include "llvm/Support/Error.h"

namespace footfall::viewer {

class SourceRoots {
public:
  /// Allows \p Roots and the targets of \p Map. It also allows /usr/include and
  /// the current directory, but for hidden files and directories there.
  static llvm::Expected<SourceRoots> make(llvm::ArrayRef<std::string> Roots,
                                          analysis::PathMap Map);

  /// \p Path has its links resolved.
  bool allows(llvm::StringRef Path) const;
  const analysis::PathMap &map() const { return Map; }

  /// As findSource, and says if the file is only outside the roots.
  analysis::Source find(const analysis::Profile &P,
                        const profile::File &File) const;

private:
  analysis::PathMap Map;
  /// With their links resolved, and no slash at the end.
  std::vector<std::string> Named, Implied;
};

} // namespace footfall::viewer

#endif
