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

// AMD's before Zen 3 take hundreds of cycles over it.
bool HasFastPdep([[maybe_unused]] CpuTarget target) {
#if defined(__x86_64__)
  return target >= CpuTarget::kAvx2 && !__builtin_cpu_is("amdfam15h") &&
         !__builtin_cpu_is("amdfam17h");
#else
  return false;
#endif
}

void Activate(CpuTarget target) {
  active_target = static_cast<int>(target);
  has_fast_pdep = HasFastPdep(target);
}

}  // namespace

constinit std::atomic<int> active_target = -1;
bool has_fast_pdep = HasFastPdep(ChooseTarget());

CpuTarget ActivateBestTarget() {
  const CpuTarget target = ChooseTarget();
  active_target = static_cast<int>(target);
  return target;
}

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

ScopedCpuTarget::ScopedCpuTarget(CpuTarget target) : previous_(ActiveCpuTarget()) {
  assert(IsSupported(target));
  Activate(target);
}

ScopedCpuTarget::~ScopedCpuTarget() { Activate(previous_); }

}  // namespace internal

std::string_view CpuTargetName() { return internal::CpuTargetName(internal::ActiveCpuTarget()); }

absl::Status CheckCpuSetting() { return internal::ParseCpuCap(internal::Setting()).status(); }

}  // namespace lakecurve
