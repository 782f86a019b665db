// Has Graphviz place the boxes and arrows of a graph.

#ifndef FOOTFALL_VIEWER_ANSWERS_LAYOUT_H
#define FOOTFALL_VIEWER_ANSWERS_LAYOUT_H

#include "llvm/Support/Error.h"

#include <vector>

namespace footfall::viewer {

/// In pixels, from the top left.
struct Point {
  double X = 0, Y = 0;
};

struct Layout {
  struct Box {
    Point Size, Centre;
  };
  struct Arrow {
    size_t From, To;
    /// From 0 to 1. A heavy one is kept short and straight.
    double Weight;
    /// A cubic spline, which stops short to leave room for the head.
    std::vector<Point> Curve;
  };

  std::vector<Box> Boxes;
  std::vector<Arrow> Arrows;
  Point Size;
};

/// Fills in the centres, the curves and the whole size.
llvm::Error layOut(Layout &Graph);

} // namespace footfall::viewer

#endif
