// Orders of growth, of seeded curves.

#include "analysis/growth/Order.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

using namespace footfall::analysis;

namespace {

constexpr int NumCurves = 400;

template <typename Curve> Trend trendOf(int NumSizes, Curve CostAt) {
  std::vector<Point> Points;
  for (int I = 0, N = 256; I != NumSizes; ++I, N *= 2)
    Points.push_back({1.0 * N, std::round(CostAt(1.0 * N))});
  return fitTrend(Points, /*IsExact=*/true);
}

double termOf(int O, double N) {
  return std::pow(N, O / 2 + (O > 4)) * (O == 1 || O == 3 ? std::log2(N) : 1);
}

TEST(Growth, FindsATermThatOthersHide) {
  std::mt19937 Random(1);
  for (int I = 0; I != NumCurves; ++I) {
    int O = I % 6;
    double Lead = 1.0 + Random() % 9, Constant = Random() % 1000000000,
           Linear = O > 2 ? Random() % 100000 : 0;
    auto Curve = [&](double N) {
      return Lead * termOf(O, N) + Linear * N + Constant;
    };
    Trend T = trendOf(4 + I % 2 * (I % 5), Curve);
    EXPECT_EQ(T.Is, static_cast<Order>(O)) << I;
    EXPECT_NEAR(T.predict(1e6) / Curve(1e6), 1, 1e-4) << I;
  }
}

TEST(Growth, NoiseSeldomChangesAnOrder) {
  std::mt19937 Random(2);
  for (int O = 0; O != 6; ++O) {
    int NumWrong = 0;
    for (int I = 0; I != NumCurves; ++I)
      NumWrong += trendOf(5, [&](double N) {
                    return termOf(O, N) * (98000.0 + Random() % 4000);
                  }).Is != static_cast<Order>(O);
    EXPECT_LE(NumWrong, NumCurves / 100) << O;
  }
}

TEST(Growth, CurvesThatAreNoOrder) {
  EXPECT_EQ(trendOf(4, [](double N) { return 1e9 + std::pow(N, 4); }).Is,
            Order::Worse);
  EXPECT_EQ(trendOf(4, [](double N) { return 1e4 + std::exp2(N / 64); }).Is,
            Order::Worse);
  EXPECT_EQ(trendOf(4, [](double N) { return 1e6 / N; }).Is, Order::Constant);

  Trend Between = trendOf(4, [](double N) { return 100 * std::pow(N, 1.5); });
  EXPECT_EQ(Between.Is, std::nullopt);
  EXPECT_TRUE(Between.exceeds(Order::LinearLog));
  EXPECT_FALSE(Between.exceeds(Order::Square));

  Trend Jagged = trendOf(
      5, [](double N) { return N == 512 || N == 2048 ? 9000.0 : 1000.0; });
  EXPECT_EQ(Jagged.Is, std::nullopt);
  EXPECT_FALSE(Jagged.exceeds(Order::Constant));
}

} // namespace
