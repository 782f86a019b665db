// Numbers and text as a report shows them.

#include "report/format/Units.h"

#include <gtest/gtest.h>

using namespace footfall::report;

namespace {

TEST(Units, TimesAreParsedExactly) {
  using footfall::report::parseTime;
  EXPECT_EQ(parseTime("0"), 0U);
  EXPECT_EQ(parseTime("7ns"), 7U);
  EXPECT_EQ(parseTime(".5us"), 500U);
  EXPECT_EQ(parseTime("1.5 ms"), 1500000U);
  EXPECT_EQ(parseTime("86400000.0000000019s"), 86400000000000001U);
  EXPECT_EQ(parseTime(footfall::report::formatInstant(12000345)), 12000345U);
  for (const char *Bad :
       {"", "10", "ms", ".s", "-1ms", "1e3ms", "1.2.3s", "1h", "99999999999s"})
    EXPECT_EQ(parseTime(Bad), std::nullopt) << Bad;
}

TEST(Units, TimesHaveThreeFigures) {
  EXPECT_EQ(formatTime(999), "999 ns");
  EXPECT_EQ(formatTime(1234), "1.23 us");
  EXPECT_EQ(formatTime(9996000), "10.0 ms");
  EXPECT_EQ(formatTime(999600000), "1.00 s");
  EXPECT_EQ(formatTime(7200000000000), "7200 s");
}

TEST(Units, FewSamplesAreShown) {
  EXPECT_EQ(formatSampledTime(0, 0), "-");
  EXPECT_EQ(formatSampledTime(1500000, 3), "(3) 1.50 ms");
  EXPECT_EQ(formatSampledTime(1500000, FewSamples), "1.50 ms");
}

TEST(Units, Counts) {
  EXPECT_EQ(formatCount(UINT64_MAX), "18,446,744,073,709,551,615");
  EXPECT_EQ(formatCount(1, "call"), "1 call");
  EXPECT_EQ(formatRounded(12345678), "12.3M");
  EXPECT_EQ(formatShare(1, 3), "33.3%");
}

TEST(Units, TextCannotDriveTheTerminal) {
  EXPECT_EQ(printable("a\033[2Jb\n\xc2\x9b"), "a?[2Jb??");
  EXPECT_EQ(printable("caf\xc3\xa9"), "caf\xc3\xa9");
}

} // namespace
