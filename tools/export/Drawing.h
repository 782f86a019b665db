// A trimmed call graph with its words and weights, for any graph language.

#ifndef FOOTFALL_EXPORT_DRAWING_H
#define FOOTFALL_EXPORT_DRAWING_H

#include "profile/Profile.h"

namespace footfall::exports {

/// Its text is printable UTF-8, but for the newlines between a label's lines.
struct Drawing {
  struct Node {
    profile::Index Id;
    std::string Label, Tooltip;
    /// Its self cost as a part of the whole, from 0 to 1.
    double Share;
  };
  struct Edge {
    profile::Index From, To;
    std::string Label;
    double Share;
    /// It stands for a longer path.
    bool IsIndirect;
  };

  /// What the figures are, and how much was left out.
  std::string Caption;
  std::vector<Node> Nodes;
  std::vector<Edge> Edges;
};

/// \p NumCostliest is as for analysis::trimGraph.
Drawing draw(const profile::Profile &P, profile::MetricId Of,
             size_t NumCostliest, bool FitsNames = true);

/// In double quotes, with quotes and newlines escaped as in C, and with what
/// \p Others give in place of their characters.
std::string quoteLabel(llvm::StringRef Text,
                       llvm::ArrayRef<std::pair<char, llvm::StringRef>> Others);

} // namespace footfall::exports

#endif
