// Runs our code beside its baselines in one process. A source file adds its cases like this:
//
//   const bool kAdded = AddCase("rank/1024", [] {
//     auto data = std::make_shared<Data>(...);  // Made only if the case is run.
//     return Case{.rows = 4096,
//                 .ours = [data] { Check(...); },
//                 .baselines = {{"std::upper_bound", [data] { ... }}},
//                 .agree = [data] { return data->ours == data->theirs; }};
//   });

#ifndef LAKECURVE_BENCH_HARNESS_H_
#define LAKECURVE_BENCH_HARNESS_H_

#include <cstddef>
#include <functional>
#include <memory_resource>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/cpu.h"

namespace lakecurve::bench {

struct Contender {
  std::string name;
  std::function<void()> run;
  size_t rows = 0;  // If it handles another number of rows a run than Case::rows.
};

// The contenders take turns, so that drift in the machine's speed hits all alike, and the best
// turn of each counts. A turn repeats a short run until the clock can time it.
struct Case {
  size_t rows = 0;  // Handled by one run.
  std::function<void()> ours;
  std::vector<Contender> baselines;   // The ratio is to the fastest. At least one.
  std::vector<Contender> references;  // Only shown, such as a plain copy.
  std::function<bool()> agree;        // Asked after the runs; false fails the benchmark. Optional.
};

// Returns true, so that it can initialise a constant. Cases run in order of name.
bool AddCase(const std::string& name, std::function<Case()> make);

// Ends the program if a call that is being timed fails.
void Check(const absl::Status& status);

template <typename T>
T Must(absl::StatusOr<T> result) {
  Check(result.status());
  return *std::move(result);
}

// Page-aligned memory, on huge pages where the system allows. Blocks that are given back are kept
// for reuse until the case ends, as an engine's pool would keep them, so no contender's best turn
// pays for page faults.
std::pmr::memory_resource* Memory();

#if defined(__x86_64__)
template <typename Run>
[[gnu::target("avx2,bmi,bmi2,fma"), gnu::flatten]] void RunWithAvx2(const Run& run) {
  run();
}

template <typename Run>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,gfni,bmi,bmi2,fma"),
  gnu::flatten]] void
RunWithAvx512(const Run& run) {
  run();
}
#endif

// Compiles the lambda `run`, and all that it inlines, for the instruction set that our kernels are
// using, so that a baseline is vectorised as it would be with -march.
template <typename Run>
std::function<void()> OnSameTarget(Run run) {
#if defined(__x86_64__)
  const internal::CpuTarget target = internal::ActiveCpuTarget();
  if (target == internal::CpuTarget::kAvx512) return [run] { RunWithAvx512(run); };
  if (target == internal::CpuTarget::kAvx2) return [run] { RunWithAvx2(run); };
#endif
  return run;
}

}  // namespace lakecurve::bench

#endif  // LAKECURVE_BENCH_HARNESS_H_
