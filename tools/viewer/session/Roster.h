// Numbers the functions of one profile, or of two that are compared, and gives
// each a key for the page and its URLs.

#ifndef FOOTFALL_VIEWER_SESSION_ROSTER_H
#define FOOTFALL_VIEWER_SESSION_ROSTER_H

#include "analysis/diff/Matching.h"
#include "analysis/totals/Labels.h"
#include "viewer/session/Lazy.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"

namespace footfall::viewer {

using analysis::Index;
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

/// A function's id is its index in the new profile. Those that only the old one
/// has come after.
class Roster {
public:
  /// The old one may be null. Both must outlive it.
  explicit Roster(Sides<const Profile *> Profiles);

  size_t size() const { return Keys.size(); }
  Index idOf(Side S, Index Function) const {
    return S == Side::New || Function == None ? Function : OldIds[Function];
  }
  /// None if that side lacks it.
  Index indexOf(Side S, Index Id) const;
  /// The side whose name and place stand for it.
  Side sideOf(Index Id) const {
    return Id < Profiles.New->Functions.size() ? Side::New : Side::Old;
  }
  Key keyOf(Index Id) const { return Keys[Id]; }
  /// By its key, or by any name that the command line would take.
  llvm::Expected<Index> find(llvm::StringRef KeyOrName) const;

  /// The new profile's index for a file, or None.
  Index fileOf(Side S, Index File) const {
    return S == Side::New || File == None ? File : NewFiles[File];
  }
  Key keyOfFile(Index NewFile) const;

  static constexpr uint32_t NumStyles = 4, Shortest = 3;
  /// By id. Bit 0 of \p Style hides parameters, and bit 1 abbreviates
  /// templates. Any thread may call it.
  llvm::ArrayRef<std::string> labels(uint32_t Style);

private:
  void match();

  Sides<const Profile *> Profiles;
  /// By the old profile's index.
  std::vector<Index> OldIds, NewFiles;
  /// By id.
  std::vector<Index> OldIndices;
  std::vector<Key> Keys;
  llvm::DenseMap<Key, Index> Ids;
  Lazy<std::vector<std::string>> Labels[NumStyles];
};

} // namespace footfall::viewer

#endif
