// Kernels for the commonest shapes: Z-order of two to four columns and, with AVX-512, the Hilbert
// curve of two. They go from columns to keys in registers, where bit slicing goes through memory
// four times, and so they come close to a plain copy.

#ifndef LAKECURVE_SRC_CURVE_DIRECT_H_
#define LAKECURVE_SRC_CURVE_DIRECT_H_

#include <cstdint>
#include <span>

#include "base/cpu.h"
#include "lakecurve/curve/curve.h"

namespace lakecurve::internal {

// Both return false if no kernel takes this target, shape or number of rows, or if a value is too
// wide for `bits`. REQUIRES: a valid shape of at most 64 bits.
bool EncodeDirectly(CpuTarget target, Curve curve, std::span<const uint32_t* const> columns,
                    int bits, std::span<uint64_t> keys);
bool DecodeDirectly(CpuTarget target, Curve curve, std::span<const uint64_t> keys, int bits,
                    std::span<uint32_t* const> columns);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_CURVE_DIRECT_H_
