#include "base/cpu.h"

#include <array>
#include <atomic>
#include <cassert>
#include <cstdlib>
#include <optional>

#include "absl/strings/match.h"
#include "base/status.h"

namespace lakecurve {
namespace internal {
namespace {

constexpr std::array kTargets = {CpuTarget::kScalar, CpuTarget::kNeon, CpuTarget::kAvx2,
                                 CpuTarget::kAvx512};

// Asks the compiler's runtime, since hwy::SupportedTargets resets a host's own dispatch.
bool IsSupported(CpuTarget target) {
  switch (target) {
    case CpuTarget::kScalar:
#if defined(__aarch64__)
    case CpuTarget::kNeon:
#endif
      return true;
#if defined(__x86_64__)
    case CpuTarget::kAvx2:
      __builtin_cpu_init();  // We may be called before any constructor has run.
      return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
             __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    case CpuTarget::kAvx512:
      return IsSupported(CpuTarget::kAvx2) && __builtin_cpu_supports("avx512f") &&
             __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
             __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
             __builtin_cpu_supports("gfni");
#endif
    default:
      return false;
  }
}

std::optional<CpuTarget> FindCap(std::string_view setting) {
  if (setting.empty()) return kTargets.back();
  for (const CpuTarget target : kTargets) {
    if (absl::EqualsIgnoreCase(ToAbsl(setting), ToAbsl(CpuTargetName(target)))) return target;
  }
  return std::nullopt;
}

std::string_view Setting() {
  const char* setting = std::getenv("LAKECURVE_CPU");
  return setting == nullptr ? "" : setting;
}

// Runs inside the first batch call, so it must not allocate.
CpuTarget ChooseTarget() {
  const CpuTarget cap = FindCap(Setting()).value_or(kTargets.back());
  CpuTarget best = CpuTarget::kScalar;
  for (const CpuTarget target : kTargets) {
    if (target <= cap && IsSupported(target)) best = target;
  }
  return best;
}

std::atomic<CpuTarget>& Active() {
  static std::atomic<CpuTarget> active(ChooseTarget());
  return active;
}

}  // namespace

CpuTarget ActiveCpuTarget() { return Active().load(std::memory_order_relaxed); }

std::vector<CpuTarget> SupportedCpuTargets() {
  std::vector<CpuTarget> targets;
  for (const CpuTarget target : kTargets) {
    if (IsSupported(target)) targets.push_back(target);
  }
  return targets;
}

std::string_view CpuTargetName(CpuTarget target) {
  switch (target) {
    case CpuTarget::kScalar:
      break;
    case CpuTarget::kNeon:
      return "neon";
    case CpuTarget::kAvx2:
      return "avx2";
    case CpuTarget::kAvx512:
      return "avx512";
  }
  return "scalar";
}

absl::StatusOr<CpuTarget> ParseCpuCap(std::string_view setting) {
  if (const std::optional<CpuTarget> cap = FindCap(setting)) return *cap;
  return Invalid("LAKECURVE_CPU is \"", setting, "\"; use scalar, neon, avx2 or avx512");
}

ScopedCpuTarget::ScopedCpuTarget(CpuTarget target) : previous_(Active().exchange(target)) {
  assert(IsSupported(target));
}

ScopedCpuTarget::~ScopedCpuTarget() { Active().store(previous_); }

}  // namespace internal

std::string_view CpuTargetName() { return internal::CpuTargetName(internal::ActiveCpuTarget()); }

absl::Status CheckCpuSetting() { return internal::ParseCpuCap(internal::Setting()).status(); }

}  // namespace lakecurve
