// Finds the best chain of pairs, in order on both sides, by dynamic
// programming. A pair scores by how alike its lines are. An edit moves all the
// lines below it by one distance, so a pair whose distance is not that of the
// pair before it pays a penalty.

#include "analysis/diff/DiffAlignment.h"

#include "llvm/ADT/DenseMap.h"

#include <cmath>

using namespace llvm;

namespace footfall::analysis {
namespace {

/// Above this many pairs, a function is aligned in halves.
constexpr size_t MostCells = 1 << 22;
/// Less than two lines gain by having the same cost.
constexpr int ShiftPenalty = 3;

int likeness(const LineSketch &A, const LineSketch &B) {
  constexpr int InPlace = 2, SameCount = 2, SameCost = 4, SameCallees = 8,
                SameText = 16;
  int Score = InPlace;
  if (A.Count == B.Count)
    Score += SameCount;
  if (costsTheSame(A, B, 0.01))
    Score += SameCost;
  if (A.Callees || B.Callees)
    Score += A.Callees == B.Callees ? SameCallees : -1;
  if (A.Text && B.Text)
    Score = A.Text == B.Text ? Score + SameText : (Score + 1) / 2;
  return Score;
}

int64_t distance(const LineSketch &Old, const LineSketch &New) {
  return int64_t{New.Line} - Old.Line;
}

bool hasOnlyMoved(ArrayRef<LineSketch> Old, ArrayRef<LineSketch> New) {
  return Old.size() == New.size() &&
         all_of(zip_equal(Old, New), [&](auto Pair) {
           auto [A, B] = Pair;
           return distance(A, B) == distance(Old[0], New[0]) &&
                  A.Text == B.Text && A.Callees == B.Callees &&
                  (A.Cycles == B.Cycles || costsTheSame(A, B, 0.01));
         });
}

struct Chain {
  int Score = 0;
  /// Its last pair, as a cell of the table.
  Index Cell = None;
};

const Chain &better(const Chain &A, const Chain &B) {
  return B.Score > A.Score ? B : A;
}

/// Appends the pairs, last first. \p First is added to their indices.
void findPairs(ArrayRef<LineSketch> Old, ArrayRef<LineSketch> New,
               int64_t Shift, Sides<Index> First,
               std::vector<Sides<Index>> &Pairs) {
  if (Old.empty() || New.empty())
    return;
  if (hasOnlyMoved(Old, New)) {
    for (Index I = Old.size(); I--;)
      Pairs.push_back({First.Old + I, First.New + I});
    return;
  }
  if (Old.size() * New.size() > MostCells) {
    Index A = Old.size() / 2, B = New.size() / 2;
    findPairs(Old.drop_front(A), New.drop_front(B), Shift,
              {First.Old + A, First.New + B}, Pairs);
    findPairs(Old.take_front(A), New.take_front(B), Shift, First, Pairs);
    return;
  }

  std::vector<Index> Before(Old.size() * New.size());
  // The best chain within the rows so far and the first so many columns.
  std::vector<Chain> Above(New.size() + 1), Row(New.size() + 1);
  DenseMap<int64_t, Chain> AtDistance{{Shift, {}}};
  for (auto [I, A] : enumerate(Old)) {
    for (auto [J, B] : enumerate(New)) {
      Chain Shifted{Above[J].Score - ShiftPenalty, Above[J].Cell};
      Chain &Level =
          AtDistance.try_emplace(distance(A, B), Shifted).first->second;
      Chain From = better(Level, Shifted);
      Level = {From.Score + likeness(A, B),
               static_cast<Index>(I * New.size() + J)};
      Before[Level.Cell] = From.Cell;
      Row[J + 1] = better(better(Above[J + 1], Row[J]), Level);
    }
    std::swap(Above, Row);
  }
  auto Width = static_cast<Index>(New.size());
  for (Index Cell = Above.back().Cell; Cell != None; Cell = Before[Cell])
    Pairs.push_back({First.Old + Cell / Width, First.New + Cell % Width});
}

} // namespace

bool costsTheSame(const LineSketch &A, const LineSketch &B, double Tolerance) {
  if (!A.Count || !B.Count)
    return false;
  double X = static_cast<double>(A.Cycles) / static_cast<double>(A.Count);
  double Y = static_cast<double>(B.Cycles) / static_cast<double>(B.Count);
  return std::abs(X - Y) <= Tolerance * std::max(X, Y);
}

std::vector<Sides<Index>> alignLines(Sides<ArrayRef<LineSketch>> Lines,
                                     int64_t Shift) {
  std::vector<Sides<Index>> Pairs, Result;
  findPairs(Lines.Old, Lines.New, Shift, {}, Pairs);
  Sides<Index> Next;
  auto AddSingles = [&](size_t OldEnd, size_t NewEnd) {
    while (Next.Old != OldEnd)
      Result.push_back({Next.Old++, None});
    while (Next.New != NewEnd)
      Result.push_back({None, Next.New++});
  };
  for (Sides<Index> Pair : reverse(Pairs)) {
    AddSingles(Pair.Old, Pair.New);
    Result.push_back({Next.Old++, Next.New++});
  }
  AddSingles(Lines.Old.size(), Lines.New.size());
  return Result;
}

} // namespace footfall::analysis
