#include "base/cpu.h"

#include <cstdlib>

#include "gtest/gtest.h"
#include "hwy/targets.h"
#include "support/testing.h"

namespace lakecurve::internal {
namespace {

using test::FailsWith;
using test::Must;

TEST(CpuTarget, ParsesTheCap) {
  EXPECT_EQ(Must(ParseCpuCap("scalar")), CpuTarget::kScalar);
  EXPECT_EQ(Must(ParseCpuCap("AVX2")), CpuTarget::kAvx2);
  EXPECT_EQ(Must(ParseCpuCap("")), CpuTarget::kAvx512);
  EXPECT_TRUE(FailsWith(ParseCpuCap("avx3"), "LAKECURVE_CPU is \"avx3\"; use scalar"));
}

TEST(CpuTarget, CanBeSwitchedForAScope) {
  const CpuTarget before = ActiveCpuTarget();
  for (const CpuTarget target : SupportedCpuTargets()) {
    const ScopedCpuTarget scope(target);
    EXPECT_EQ(lakecurve::CpuTargetName(), CpuTargetName(target));
  }
  EXPECT_EQ(ActiveCpuTarget(), before);
}

[[noreturn]] void ExitWithTargetUnder(const char* cap) {
  setenv("LAKECURVE_CPU", cap, 1);
  std::_Exit(static_cast<int>(ActiveCpuTarget()));
}

// The variable is read once, so each value needs a fresh process.
TEST(CpuTargetDeathTest, IsTheBestThatTheEnvironmentAllows) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const int best = static_cast<int>(SupportedCpuTargets().back());
  EXPECT_EXIT(ExitWithTargetUnder("scalar"), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(ExitWithTargetUnder("avx512"), testing::ExitedWithCode(best), "");
  EXPECT_EXIT(ExitWithTargetUnder("unknown"), testing::ExitedWithCode(best), "");
}

[[noreturn]] void ExitWithWhetherTheHostsTargetStays() {
  hwy::DisableTargets(~HWY_STATIC_TARGET);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  const size_t chosen = hwy::GetChosenTarget().GetIndex();
  (void)ActiveCpuTarget();
  std::_Exit(hwy::GetChosenTarget().GetIndex() == chosen ? 0 : 1);
}

TEST(CpuTargetDeathTest, LeavesTheHostsChoiceOfHighwayTargetsAlone) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(ExitWithWhetherTheHostsTargetStays(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace lakecurve::internal
