// Gives each function and file a key for the page and its URLs, and each
// function its labels.

#ifndef FOOTFALL_VIEWER_SESSION_ROSTER_H
#define FOOTFALL_VIEWER_SESSION_ROSTER_H

#include "analysis/diff/Comparable.h"
#include "analysis/totals/Flat.h"
#include "viewer/session/Lazy.h"

#include "llvm/ADT/DenseMap.h"

namespace footfall::viewer {

namespace metric = profile::metric;
using analysis::Index;
using analysis::MetricId;
using analysis::None;
using analysis::Profile;
using analysis::Side;
using analysis::Sides;

/// A hash of what a thing is, so a link holds when the profile is read again,
/// and for another run of the program.
using Key = uint64_t;

Key keyFor(const llvm::Twine &Description);
/// Ten hexadecimal digits.
std::string spell(Key K);
std::optional<Key> parseKey(llvm::StringRef Text);

class Roster {
public:
  /// \p Read must outlive it.
  explicit Roster(const analysis::Comparable &Read);

  size_t size() const { return Keys.size(); }
  /// The side whose name and place stand for it.
  Side sideOf(Index Function) const { return shownSide(Read.both(), Function); }
  Key keyOf(Index Function) const { return Keys[Function]; }
  /// By its key, or by any name that the command line would take.
  llvm::Expected<Index> find(llvm::StringRef KeyOrName) const;

  /// The new profile's index for a file, or None.
  Index fileOf(Side S, Index File) const {
    return S == Side::New || File == None
               ? File
               : Read.Files.Members[Read.Files.Ids.Old[File]].New;
  }
  Key keyOfFile(Index NewFile) const;

  static constexpr uint32_t NumStyles = 4, Shortest = 3;
  /// By function. Bit 0 of \p Style hides parameters, and bit 1 abbreviates
  /// templates. Any thread may call it.
  llvm::ArrayRef<std::string> labels(uint32_t Style);

private:
  const analysis::Comparable &Read;
  std::vector<Key> Keys;
  llvm::DenseMap<Key, Index> Ids;
  Lazy<std::vector<std::string>> Labels[NumStyles];
};

} // namespace footfall::viewer

#endif
