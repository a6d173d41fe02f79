// Runs plain loops on the CPU's vector unit. Such a loop is its own scalar twin: the compiler makes
// one copy for AVX2 and one for the build's own instruction set, which on Arm has NEON.

#ifndef LAKECURVE_SRC_BASE_VECTORIZED_H_
#define LAKECURVE_SRC_BASE_VECTORIZED_H_

#include "base/cpu.h"

namespace lakecurve::internal {

#if defined(__x86_64__)
template <typename Loops>
[[gnu::target("avx2,bmi,bmi2"), gnu::flatten]] auto RunWithAvx2(Loops loops) {
  return loops();
}
#endif

// Returns loops(). The lambda should capture by value, or its stores may alias what it captured.
template <typename Loops>
auto Vectorized(Loops loops) {
#if defined(__x86_64__)
  if (ActiveCpuTarget() >= CpuTarget::kAvx2) return RunWithAvx2(loops);
#endif
  return loops();
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_BASE_VECTORIZED_H_
