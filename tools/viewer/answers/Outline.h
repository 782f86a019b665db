// The rows of every table, as trees that are walked from the top. In a
// comparison, each row has both sides.

#ifndef FOOTFALL_VIEWER_ANSWERS_OUTLINE_H
#define FOOTFALL_VIEWER_ANSWERS_OUTLINE_H

#include "analysis/totals/Search.h"
#include "viewer/answers/Reply.h"

namespace footfall::viewer {

enum class RowKind : uint8_t { Flat, Down, Up, Class, File, Module, Thread };

llvm::Expected<RowKind> parseRowKind(llvm::StringRef Name);

/// It is small, because a level can have 100,000 of them.
struct Entry {
  /// None for the top, a group or a thread.
  Index Function = None;
  /// In a tree.
  Index Node = None;
  /// Each side's group or thread; None if it lacks it.
  Sides<Index> At{None, None};
};

class Outline {
public:
  Outline(Reply &R, RowKind Kind);

  Entry top() const { return {None, Tree ? 0 : None}; }
  Entry entryOf(Index Node) const { return {(*Tree)[Node].Function, Node}; }
  /// In no order.
  std::vector<Entry> children(const Entry &Parent);
  /// The top, and as many of the keys in "KEY.KEY" as exist.
  std::vector<Entry> follow(llvm::StringRef Path);

  Tallies talliesOf(const Entry &E) const;
  Key keyOf(const Entry &E) const;
  bool isCoarse(const Entry &E) const {
    return Tree && Tree->isMarkedCoarse(E.Node);
  }
  /// For an entry that is not a function.
  std::string nameOf(const Entry &E) const;
  bool matches(const Entry &E, const analysis::Search &For) const;
  /// The fields of a row.
  void write(const Entry &E) const;

private:
  /// The side that stands for a group or a thread.
  static Side sideOf(const Entry &E) {
    return E.At.New == None ? Side::Old : Side::New;
  }
  const analysis::Group &groupOf(const Entry &E) const {
    return Groups[sideOf(E)][E.At[sideOf(E)]];
  }
  const analysis::ThreadRow &threadOf(const Entry &E) const {
    return Threads[sideOf(E)][E.At[sideOf(E)]];
  }
  std::string detailOf(const Entry &E) const;
  bool isListed(Index Function) const;
  std::vector<Entry> listHeadings() const;

  Reply &R;
  RowKind Kind;
  /// Only what the kind needs is set.
  analysis::CallTree *Tree = nullptr;
  Sides<llvm::ArrayRef<analysis::Group>> Groups;
  Sides<llvm::ArrayRef<analysis::ThreadRow>> Threads;
};

} // namespace footfall::viewer

#endif
