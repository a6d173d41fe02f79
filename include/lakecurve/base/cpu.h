// Which vector instructions the library uses.

#ifndef LAKECURVE_BASE_CPU_H_
#define LAKECURVE_BASE_CPU_H_

#include <string_view>

#include "absl/status/status.h"
#include "lakecurve/base/export.h"

namespace lakecurve {

// Names the kernels in use: "scalar", "neon", "avx2" or "avx512". They are the best that the CPU
// has, capped by the environment variable LAKECURVE_CPU, which takes the same names. Set it before
// the library is loaded. Every choice gives the same results.
LAKECURVE_EXPORT std::string_view CpuTargetName();

// Fails if LAKECURVE_CPU holds an unknown name, which the library otherwise ignores.
LAKECURVE_EXPORT absl::Status CheckCpuSetting();

namespace internal {
// Whether inline code may use BMI2's pdep and pext. False until the library is initialised.
LAKECURVE_EXPORT extern bool has_fast_pdep;
}  // namespace internal

}  // namespace lakecurve

#endif  // LAKECURVE_BASE_CPU_H_
