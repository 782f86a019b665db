// A model is an order's term and some lower ones, fitted by least squares of
// the relative errors. It has fewer terms than there are sizes, so it can fail.
//
// The lowest order that fits is taken, unless a higher one fits so much better
// that chance would not explain it. Counts are exact, so that finds a square
// which is still a thousandth of the cost.

#include "analysis/growth/Order.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <numeric>

using namespace llvm;

namespace footfall::analysis {
namespace {

using Column = std::vector<long double>;

long double termAt(Order O, long double N) {
  const long double Terms[] = {1,     std::log2(N), N, N * std::log2(N),
                               N * N, N * N * N};
  return Terms[static_cast<size_t>(O)];
}

long double dot(const Column &A, const Column &B) {
  return std::inner_product(A.begin(), A.end(), B.begin(), 0.0L);
}

/// Takes the part that lies along \p Axis out of \p From, and returns it.
long double project(Column &From, const Column &Axis) {
  long double Part = dot(From, Axis) / dot(Axis, Axis);
  for (auto [Value, Along] : zip_equal(From, Axis))
    Value -= Part * Along;
  return Part;
}

struct Model {
  /// The first leads.
  std::vector<Order> Terms;
  decltype(Trend::Factors) Factors{};
  /// The largest, as a share of the cost.
  double Error = 0;

  double share(Order O, Point At) const {
    return static_cast<double>(Factors[static_cast<size_t>(O)] *
                               termAt(O, At.Size) / At.Cost);
  }

  /// By Gram and Schmidt's method.
  void fit(ArrayRef<Point> Points) {
    std::vector<Column> Axes, Parts;
    Column Left(Points.size(), 1), Weights;
    for (Order O : Terms) {
      Column New;
      for (Point P : Points)
        New.push_back(termAt(O, P.Size) / P.Cost);
      Column &Own = Parts.emplace_back();
      for (const Column &Axis : Axes)
        Own.push_back(project(New, Axis));
      Weights.push_back(project(Left, New));
      Axes.push_back(std::move(New));
    }
    for (size_t I = Terms.size(); I--;) {
      Factors[static_cast<size_t>(Terms[I])] = static_cast<double>(Weights[I]);
      for (auto [Earlier, Part] : zip(Weights, Parts[I]))
        Earlier -= Part * Weights[I];
    }
    for (long double Each : Left)
      Error = std::max(Error, static_cast<double>(std::abs(Each)));
  }

  /// Terms that cancel each other can follow any curve for a while.
  bool isPlausible(ArrayRef<Point> Points) const {
    constexpr double MostTakenOff = 0.15, MostOffLog = 0.6, Exact = 1e-7;
    Order Lead = Terms.front();
    double Most = Lead == Order::LinearLog || Lead == Order::Log ? MostOffLog
                                                                 : MostTakenOff;
    return Factors[static_cast<size_t>(Lead)] > 0 &&
           (Error < Exact ||
            all_of(
                Terms,
                [&](Order O) { return share(O, Points.front()) > -Most; }));
  }
};

/// By order, and then by the number of terms.
std::vector<Model> allModels() {
  using enum Order;
  return {{{Constant}},
          {{Log}},
          {{Log, Constant}},
          {{Linear}},
          {{Linear, Constant}},
          {{Linear, Log, Constant}},
          {{LinearLog}},
          {{LinearLog, Constant}},
          {{LinearLog, Linear}},
          {{LinearLog, Linear, Constant}},
          {{Square}},
          {{Square, Constant}},
          {{Square, Linear}},
          {{Square, Linear, Constant}},
          {{Square, LinearLog, Linear, Constant}},
          {{Cube}},
          {{Cube, Constant}},
          {{Cube, Square}},
          {{Cube, Square, Constant}},
          {{Cube, Square, Linear}},
          {{Cube, Linear, Constant}},
          {{Cube, Square, Linear, Constant}}};
}

/// Below this, an error is the arithmetic's.
constexpr double NoError = 1e-13;

bool isBetter(const Model &New, const Model &Old, ArrayRef<Point> Points) {
  constexpr double LargeShare = 0.25;
  if (Old.Error < NoError)
    return false;
  if (New.Terms.front() == Old.Terms.front())
    return New.Error < Old.Error / 2;
  // Roughly how often noise of the old error's size would fit so well.
  double Chance =
      std::pow(New.Error / Old.Error, Points.size() - New.Terms.size());
  bool IsLarge = New.share(New.Terms.front(), Points.back()) > LargeShare;
  return Chance < (!IsLarge                              ? 1e-4
                   : New.Terms.size() > Old.Terms.size() ? 2e-3
                                                         : 2e-2);
}

double exponentBetween(Point A, Point B) {
  return std::log(B.Cost / A.Cost) / std::log(B.Size / A.Size);
}

/// The largest relative error of the power that goes through both ends.
double errorOfPower(ArrayRef<Point> Points) {
  Point First = Points.front();
  double Power = exponentBetween(First, Points.back()), Error = 0;
  for (Point P : Points)
    Error = std::max(
        Error,
        std::abs(First.Cost * std::pow(P.Size / First.Size, Power) / P.Cost -
                 1));
  return Error;
}

/// A cube's slope grows as a square, whatever constant is added to it.
bool outgrowsCube(ArrayRef<Point> Points) {
  constexpr double LeastExponent = 2.6, LeastGrowth = 1.1;
  std::vector<Point> Slopes;
  for (auto [A, B] : zip(Points, Points.drop_front()))
    Slopes.push_back(
        {(A.Size + B.Size) / 2, (B.Cost - A.Cost) / (B.Size - A.Size)});
  for (auto [A, B] : zip(Slopes, drop_begin(Slopes)))
    if (A.Cost <= 0 || B.Cost <= 0 || exponentBetween(A, B) < LeastExponent)
      return false;
  return Points.back().Cost > LeastGrowth * Points.front().Cost;
}

} // namespace

Trend fitTrend(std::vector<Point> Given, bool IsExact) {
  constexpr double FarBetter = 100;
  const double Tolerance = IsExact ? 0.06 : 0.15;
  Trend Result{std::move(Given)};
  ArrayRef<Point> Points = Result.Points;
  if (is_sorted(Points, [](Point A, Point B) { return A.Cost > B.Cost; })) {
    Result.Is = Order::Constant;
    Result.Factors[0] = Points.back().Cost;
    return Result;
  }
  if (any_of(Points, [](Point P) { return P.Cost <= 0; }))
    return Result;
  std::optional<Model> Best;
  for (Model &M : allModels()) {
    if (M.Terms.size() >= Points.size())
      continue;
    M.fit(Points);
    if (M.Error <= Tolerance && M.isPlausible(Points) &&
        (!Best || isBetter(M, *Best, Points)))
      Best = std::move(M);
  }
  bool IsLoose = !Best || Best->Error > NoError;
  if (IsLoose && outgrowsCube(Points) &&
      (!Best || Points.size() > FewestSizes)) {
    Result.Is = Order::Worse;
  } else if (Best && !(IsLoose && Best->Error > Tolerance / 10 &&
                       Points.size() > FewestSizes &&
                       errorOfPower(Points) < Best->Error / FarBetter)) {
    Result.Is = Best->Terms.front();
    Result.Factors = Best->Factors;
  }
  return Result;
}

double Trend::predict(double Size) const {
  if (Is && Is != Order::Worse) {
    long double Sum = 0;
    for (auto [I, Factor] : enumerate(Factors))
      Sum += Factor * termAt(static_cast<Order>(I), Size);
    return std::max(0.0, static_cast<double>(Sum));
  }
  Point Last = Points.back(), Before = Points[Points.size() - 2];
  double Power = Before.Cost > 0 && Last.Cost > Before.Cost
                     ? exponentBetween(Before, Last)
                     : 0;
  return Last.Cost * std::pow(Size / Last.Size, Power);
}

bool Trend::exceeds(Order Limit) const {
  constexpr double Margin = 0.15;
  if (Is || Limit == Order::Worse)
    return Is > Limit;
  // It may not have run at the smaller sizes.
  ArrayRef<Point> Seen = ArrayRef(Points).drop_while(
      [](Point P) { return P.Cost <= 0 || P.Size < 2; });
  auto Allowed = [&](Point P) {
    return Point{P.Size, static_cast<double>(termAt(Limit, P.Size))};
  };
  return Seen.size() > 1 &&
         all_of(zip(Seen, Seen.drop_front()), [&](auto Step) {
           auto [A, B] = Step;
           return exponentBetween(A, B) >
                  exponentBetween(Allowed(A), Allowed(B)) + Margin;
         });
}

} // namespace footfall::analysis
