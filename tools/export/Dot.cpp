// A node is redder and larger for its self cost, and an edge wider for its
// total. Both grow as the square root, so that small shares still differ.

#include "export/Dot.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <cmath>

using namespace llvm;

namespace footfall::exports {
namespace {

/// Graphviz reads entities even in a plain string.
std::string quote(StringRef Text) {
  return quoteLabel(Text, {{'\\', "\\\\"}, {'&', "&amp;"}});
}

/// It undoes a tooltip's escapes twice.
std::string quoteTooltip(StringRef Text) {
  return quoteLabel(Text, {{'\\', R"(\\\\)"}, {'&', "&amp;"}});
}

/// A wide edge would run into its label.
std::string indent(StringRef Label) {
  return "  " + join(split(Label, '\n'), "\n  ");
}

auto scale(double Share, double Least, double Most) {
  return format("%.2f", Least + (Most - Least) * std::sqrt(Share));
}

} // namespace

void writeDot(raw_ostream &Out, const Drawing &Graph) {
  Out << "digraph footfall {\n  graph [fontname=Helvetica, fontsize=14, "
         "labelloc=t, ranksep=0.3, label="
      << quote(Graph.Caption + "\n ")
      << "];\n"
         "  node [fontname=Helvetica, shape=box, style=\"filled,rounded\", "
         "color=gray50];\n"
         "  edge [fontname=Helvetica, fontsize=9];\n";
  for (const Drawing::Node &N : Graph.Nodes)
    Out << "  f" << N.Id << " [label=" << quote(N.Label)
        << ", tooltip=" << quoteTooltip(N.Tooltip)
        << ", fontsize=" << scale(N.Share, 10, 22) << ", fillcolor=\"0.04 "
        << scale(N.Share, 0, 0.9) << " 0.98\"];\n";
  for (const Drawing::Edge &E : Graph.Edges)
    Out << "  f" << E.From << " -> f" << E.To
        << " [label=" << quote(indent(E.Label))
        << ", penwidth=" << scale(E.Share, 0.6, 6)
        << ", weight=" << 1 + std::lround(20 * E.Share) << ", color=\"0.04 "
        << scale(E.Share, 0, 0.9) << " 0.6\""
        << (E.IsIndirect ? ", style=dashed" : "") << "];\n";
  Out << "}\n";
}

} // namespace footfall::exports
