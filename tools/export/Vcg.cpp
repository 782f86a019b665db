// The language has no captions, so a node without edges holds ours.

#include "export/Vcg.h"

#include <cmath>

using namespace llvm;

namespace footfall::exports {
namespace {

/// Readers differ on how to escape a backslash, so it becomes a look-alike.
std::string quote(StringRef Text) {
  return quoteLabel(Text, {{'\\', "\u29f5"}});
}

StringRef colourFor(double Share) {
  return Share >= 0.1 ? "lightred" : Share >= 0.02 ? "lightyellow" : "white";
}

} // namespace

void writeVcg(raw_ostream &Out, const Drawing &Graph) {
  Out << "graph: {\n  title: \"footfall\"\n  display_edge_labels: yes\n"
         "  node: { title: \"caption\" label: "
      << quote(Graph.Caption) << " color: lightgrey }\n";
  for (const Drawing::Node &N : Graph.Nodes)
    Out << "  node: { title: \"f" << N.Id << "\" label: " << quote(N.Label)
        << " color: " << colourFor(N.Share) << " }\n";
  for (const Drawing::Edge &E : Graph.Edges)
    Out << "  edge: { sourcename: \"f" << E.From << "\" targetname: \"f" << E.To
        << "\" label: " << quote(E.Label)
        << " thickness: " << 1 + std::lround(5 * std::sqrt(E.Share))
        << (E.IsIndirect ? " linestyle: dashed" : "") << " }\n";
  Out << "}\n";
}

} // namespace footfall::exports
