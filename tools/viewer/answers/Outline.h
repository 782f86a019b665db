// The rows of every table, as trees that are walked from the top. In a
// comparison, each row joins the two sides'.

#ifndef FOOTFALL_VIEWER_ANSWERS_OUTLINE_H
#define FOOTFALL_VIEWER_ANSWERS_OUTLINE_H

#include "viewer/answers/Reply.h"

namespace footfall::viewer {

enum class RowKind : uint8_t { Flat, Down, Up, Class, File, Module, Thread };

llvm::Expected<RowKind> parseRowKind(llvm::StringRef Name);

/// It is small, because a level can have 100,000 of them.
struct Entry {
  /// None for the top, a group or a thread.
  Index Id = None;
  /// Each side's node, group, thread or function; None if it lacks one.
  Sides<Index> At{None, None};
};

class Outline {
public:
  Outline(Reply &R, RowKind Kind);

  Entry top() const;
  /// In no order.
  std::vector<Entry> children(const Entry &Parent);
  /// The top, and as many of the keys in "KEY.KEY" as exist.
  std::vector<Entry> follow(llvm::StringRef Path);

  Tallies talliesOf(const Entry &E) const;
  Key keyOf(const Entry &E) const;
  /// For an entry that is not a function.
  std::string nameOf(const Entry &E) const;
  /// The fields of a row.
  void write(const Entry &E) const;

private:
  bool isTree() const { return Kind == RowKind::Down || Kind == RowKind::Up; }
  bool isTop(const Entry &E) const;
  const analysis::Group &groupOf(Side S, const Entry &E) const;
  bool expands(Side S, const Entry &E) const;
  std::string detailOf(const Entry &E) const;
  void addChildren(Side S, const Entry &Parent, std::vector<Entry> &Out);

  Reply &R;
  RowKind Kind;
  /// Only what the kind needs is set.
  struct Parts {
    const analysis::Flat *Flat = nullptr;
    analysis::CalleeTree *Down = nullptr;
    analysis::CallerTree *Up = nullptr;
    llvm::ArrayRef<analysis::Group> Groups;
    llvm::ArrayRef<analysis::ThreadRow> Threads;
  };
  Sides<Parts> Of;
};

} // namespace footfall::viewer

#endif
