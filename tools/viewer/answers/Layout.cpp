// dot gets numbered boxes with no text. So it loads no fonts, and nothing from
// a profile reaches it.

#include "viewer/answers/Layout.h"
#include "viewer/session/Subprocess.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>
#include <sstream>

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr double PixelsInInch = 72;
constexpr std::chrono::seconds Patience{20};

/// For each arrow, whether it is to point up. dot would break a cycle wherever
/// it came upon it, and may then put a hot function above its callers. This
/// breaks each at its lightest arrow.
std::vector<bool> findUpwardArrows(const Layout &Graph) {
  std::vector<size_t> Order(Graph.Arrows.size());
  std::iota(Order.begin(), Order.end(), 0);
  sort(Order, [&](size_t A, size_t B) {
    return std::pair(Graph.Arrows[A].Weight, B) >
           std::pair(Graph.Arrows[B].Weight, A);
  });
  std::vector<BitVector> Below(Graph.Boxes.size(),
                               BitVector(Graph.Boxes.size()));
  for (auto [I, Own] : enumerate(Below))
    Own.set(I);
  std::vector<bool> IsUpward(Order.size());
  for (size_t I : Order) {
    const Layout::Arrow &A = Graph.Arrows[I];
    IsUpward[I] = Below[A.To][A.From] && A.To != A.From;
    if (!IsUpward[I])
      for (BitVector &Own : Below)
        if (Own[A.From])
          Own |= Below[A.To];
  }
  return IsUpward;
}

/// An arrow's colour is its number: the format "plain" has nothing else to tell
/// two with the same ends apart.
std::string describe(const Layout &Graph, const std::vector<bool> &IsUpward) {
  std::string Text = "digraph { nodesep=0.22 ranksep=0.6 nslimit=50\n"
                     "node [shape=box fixedsize=true label=\"\"]\n";
  raw_string_ostream Out(Text);
  for (auto [I, Box] : enumerate(Graph.Boxes))
    Out << formatv("{0} [width={1:F3} height={2:F3}]\n", I,
                   Box.Size.X / PixelsInInch, Box.Size.Y / PixelsInInch);
  for (auto [I, A] : enumerate(Graph.Arrows))
    Out << formatv("{0} -> {1} [dir={2} weight={3} color=\"#{4:x-6}\"]\n",
                   IsUpward[I] ? A.To : A.From, IsUpward[I] ? A.From : A.To,
                   IsUpward[I] ? "back" : "forward",
                   1 + static_cast<int>(40 * A.Weight), I);
  Out << "}\n";
  return Text;
}

/// Reads the format "plain", in which y grows upwards.
class PlainReader {
public:
  PlainReader(Layout &Graph, const std::vector<bool> &IsUpward)
      : Graph(Graph), IsUpward(IsUpward) {}

  /// Returns whether that was the last line.
  bool read(const std::string &Line) {
    std::istringstream In(Line);
    std::string Kind;
    size_t From = 0, To = 0, Count = 0;
    In >> Kind;
    if (double Scale; Kind == "graph" && In >> Scale) {
      Graph.Size = readPair(In);
    } else if (Kind == "node" && In >> From && From < Graph.Boxes.size()) {
      Graph.Boxes[From].Centre = readPoint(In);
    } else if (Kind == "edge" && In >> From >> To >> Count) {
      size_t Number = SIZE_MAX;
      StringRef(Line).rsplit('#').second.take_front(6).getAsInteger(16, Number);
      if (Number >= Graph.Arrows.size())
        return false;
      std::vector<Point> &Curve = Graph.Arrows[Number].Curve;
      for (; Count && In; --Count)
        Curve.push_back(readPoint(In));
      if (IsUpward[Number])
        std::reverse(Curve.begin(), Curve.end());
    }
    return Kind == "stop";
  }

private:
  static Point readPair(std::istream &In) {
    Point Inches;
    In >> Inches.X >> Inches.Y;
    return {Inches.X * PixelsInInch, Inches.Y * PixelsInInch};
  }
  Point readPoint(std::istream &In) const {
    Point Read = readPair(In);
    return {Read.X, Graph.Size.Y - Read.Y};
  }

  Layout &Graph;
  const std::vector<bool> &IsUpward;
};

} // namespace

Error layOut(Layout &Graph) {
  Subprocess Dot;
  if (std::error_code Failure = Dot.start({"dot", "-Tplain"}))
    return createStringError("The call graph needs Graphviz, whose 'dot' "
                             "could not be run: " +
                             Failure.message() +
                             ". Install it where footfall runs; on Debian, "
                             "with 'apt install graphviz'.");
  std::vector<bool> IsUpward = findUpwardArrows(Graph);
  Dot.finishInput(describe(Graph, IsUpward));
  PlainReader Reader(Graph, IsUpward);
  Subprocess::Deadline Until = std::chrono::steady_clock::now() + Patience;
  while (std::optional<std::string> Line = Dot.readLine(Until))
    if (Reader.read(*Line))
      return Error::success();
  return createStringError("Graphviz's 'dot' failed, or took too long, to lay "
                           "the graph out.");
}

} // namespace footfall::viewer
