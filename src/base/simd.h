// Makes Highway compile a kernel file for exactly the targets of cpu.h. Such a file reads:
//
//   #include "base/simd.h"  // Before any header of Highway's.
//   #define HWY_TARGET_INCLUDE "module/file.cc"
//   #include "hwy/foreach_target.h"
//   #include "hwy/highway.h"
//
//   #if LAKECURVE_VECTOR_TARGET
//   ... Kernel, in lakecurve::internal::HWY_NAMESPACE ...
//   #endif
//   #if HWY_ONCE
//   ... LAKECURVE_KERNEL_FOR(target, Kernel) ...
//   #endif
//
// Every vector target has vectors of a fixed size, so kernels may keep them in arrays.

#ifndef LAKECURVE_SRC_BASE_SIMD_H_
#define LAKECURVE_SRC_BASE_SIMD_H_

#include "base/cpu.h"

#undef HWY_DISABLED_TARGETS

// LAKECURVE_KERNEL_FOR(target, name) is the address of `name` as compiled for `target`.
// REQUIRES: target != CpuTarget::kScalar.
#if defined(__x86_64__)

#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_AVX3 | HWY_EMU128 | HWY_SCALAR))
#ifndef HWY_COMPILE_ALL_ATTAINABLE
#define HWY_COMPILE_ALL_ATTAINABLE  // Even those below a host's -march.
#endif
#define LAKECURVE_VECTOR_TARGET (HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3)
#define LAKECURVE_KERNEL_FOR(target, ...) \
  ((target) == CpuTarget::kAvx512 ? &N_AVX3::__VA_ARGS__ : &N_AVX2::__VA_ARGS__)

#else

// One target, chosen at compile time: NEON on 64-bit Arm. Elsewhere no kernel is ever asked for.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#ifndef HWY_COMPILE_ONLY_STATIC
#define HWY_COMPILE_ONLY_STATIC
#endif
#if defined(__aarch64__)
#define LAKECURVE_VECTOR_TARGET 1
#define LAKECURVE_KERNEL_FOR(target, ...) \
  ((target) == CpuTarget::kNeon ? &HWY_NAMESPACE::__VA_ARGS__ : nullptr)
#else
#define LAKECURVE_VECTOR_TARGET 0
#define LAKECURVE_KERNEL_FOR(target, ...) (static_cast<void>(target), nullptr)
#endif

#endif

// For loops over arrays of vectors, which stay in registers only if every index is a constant.
#if defined(__clang__)
#define LAKECURVE_UNROLL _Pragma("unroll")
#else
#define LAKECURVE_UNROLL _Pragma("GCC unroll 16")
#endif

#endif  // LAKECURVE_SRC_BASE_SIMD_H_
