// SHA-256, as FIPS 180-4 defines it. Written for short texts, not for speed.

#ifndef LAKECURVE_SRC_PLAN_SHA256_H_
#define LAKECURVE_SRC_PLAN_SHA256_H_

#include <string>
#include <string_view>

namespace lakecurve::internal {

// 64 lower-case hexadecimal digits.
std::string Sha256Hex(std::string_view bytes);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PLAN_SHA256_H_
