// Run-time choice of kernels. It is ours rather than Highway's, because capping Highway's dispatch
// would also cap a host engine that uses Highway.

#ifndef LAKECURVE_SRC_BASE_CPU_H_
#define LAKECURVE_SRC_BASE_CPU_H_

#include <atomic>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/base/cpu.h"
#include "lakecurve/base/export.h"

namespace lakecurve::internal {

// From slowest to fastest.
enum class CpuTarget {
  kScalar,
  kNeon,
  kAvx2,
  kAvx512,  // F, BW, DQ, VL, VBMI and GFNI: Ice Lake, Zen 4 and later.
};

LAKECURVE_EXPORT extern std::atomic<int> active_target;  // Negative until the first use.
LAKECURVE_EXPORT CpuTarget ActivateBestTarget();

// The target that kernels should use now.
inline CpuTarget ActiveCpuTarget() {
  const int target = active_target.load(std::memory_order_relaxed);
  return target < 0 ? ActivateBestTarget() : static_cast<CpuTarget>(target);
}

// Every target that this machine can run, slowest first, whatever LAKECURVE_CPU says.
LAKECURVE_EXPORT std::vector<CpuTarget> SupportedCpuTargets();

LAKECURVE_EXPORT std::string_view CpuTargetName(CpuTarget target);

// The fastest target that a value of LAKECURVE_CPU allows. Empty allows all.
LAKECURVE_EXPORT absl::StatusOr<CpuTarget> ParseCpuCap(std::string_view setting);

// Switches the whole process to one of SupportedCpuTargets() while it lives. For tests:
//
//   for (CpuTarget target : SupportedCpuTargets()) {
//     ScopedCpuTarget scope(target);
//     ...
//   }
class LAKECURVE_EXPORT ScopedCpuTarget {
 public:
  explicit ScopedCpuTarget(CpuTarget target);
  ScopedCpuTarget(const ScopedCpuTarget&) = delete;
  ScopedCpuTarget& operator=(const ScopedCpuTarget&) = delete;
  ~ScopedCpuTarget();

 private:
  CpuTarget previous_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_BASE_CPU_H_
