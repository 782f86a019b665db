// A Profile while an importer fills it in. It keeps each name once, and keeps
// count of the memory that the file is asking for.

#ifndef FOOTFALL_IMPORT_DRAFT_H
#define FOOTFALL_IMPORT_DRAFT_H

#include "profile/Profile.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace footfall::imports {

using profile::Cost;
using profile::Index;
using profile::None;
using profile::Position;

/// Above this, cycles would pass for negative.
constexpr uint64_t LargestFigure = INT64_MAX;

/// These stop at the largest number, so that a sum that is too large is seen.
void addTo(uint64_t &Sum, uint64_t More);
void addTo(Cost &Sum, const Cost &More);

/// Splits \p Amount into whole parts that add up to it. The first parts are
/// rounded up first. Weights that are all zero count as equal.
std::vector<uint64_t> apportion(uint64_t Amount,
                                llvm::ArrayRef<double> Weights);

class Draft {
public:
  /// It starts with one set, and claims no figure but totals.
  explicit Draft(llvm::StringRef Format);

  profile::Profile Out;

  void addSet();
  /// Of the newest set.
  trace::Process &run() { return Out.Sets.back().Run; }
  /// The first that is noted stays.
  void noteDamage(const llvm::Twine &Damage);
  void note(const llvm::Twine &Sentence);

  /// Each gives None for an empty path.
  Index moduleFor(llvm::StringRef Path);
  Index fileFor(llvm::StringRef Path);

  /// The same one for the same symbol, module and file. Unless it is given a
  /// name, it gets one from its symbol.
  Index functionFor(llvm::StringRef Symbol, Index Module = None,
                    Position Start = {});
  /// Always a new one: two static functions can have one name.
  Index addFunction(llvm::StringRef Symbol, Index Module = None,
                    Position Start = {});

  /// In the newest set. Returns the context at the top of its tree.
  Index addThread(uint32_t Tid = 0, llvm::StringRef Name = {});
  Index contextFor(Index Parent, Index Function, Position Site = {});
  Index addContext(Index Parent, Index Function, Position Site = {});
  /// Calls that lead back up the tree.
  void addRecursion(const profile::Call &Back);

  void addToLine(Index Function, Position Where, const Cost &Self);
  /// \p Top is a thread's top context. See profile::StatedTotal.
  void stateTotal(Index Top, Index Function, const Cost &Total);
  void stateArc(Index Top, Index Caller, Index Callee, Position Site,
                const Cost &Total);

  /// Charges for memory, or for work that the file's size does not bound.
  void spend(uint64_t Bytes) { addTo(Spent, Bytes); }
  bool isTooLarge() const;
  llvm::Error checkSize() const;

  llvm::Expected<profile::Profile> finish();

private:
  void nameFunctions();
  llvm::Error checkSums() const;

  using Key = std::pair<uint64_t, uint64_t>;
  llvm::StringMap<Index> Modules, Files, Functions;
  llvm::DenseMap<Key, Index> Children, Lines;
  std::vector<profile::Call> Recursions;
  uint64_t Spent = 0;
};

} // namespace footfall::imports

#endif
