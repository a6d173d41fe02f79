// Overlaps calls that wait for a store. How many do so does not depend on the number of CPUs.

#ifndef LAKECURVE_SRC_PARQUET_STORE_REQUESTS_H_
#define LAKECURVE_SRC_PARQUET_STORE_REQUESTS_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "lakecurve/parquet/store.h"

namespace lakecurve::internal {

inline constexpr size_t kParallelRequests = 16;

// Runs calls on threads of their own. Threads may share one. Its destructor waits for the calls.
class Requests {
 public:
  explicit Requests(uint64_t max_bytes = 0) : max_bytes_(max_bytes) {}

  // Starts a call that holds `bytes`, then waits while too many run or they hold more than the
  // most. Gives the first error so far.
  absl::Status Start(uint64_t bytes, std::function<absl::Status()> call);

  // Waits for all, and gives the first error.
  absl::Status Finish();

 private:
  struct Call {
    uint64_t bytes;
    std::future<absl::Status> result;
  };

  absl::Status WaitUntil(size_t max_count);

  const uint64_t max_bytes_;
  std::mutex mutex_;  // Guards the rest.
  std::deque<Call> calls_;
  uint64_t bytes_ = 0;
  absl::Status error_;
};

// Stops at the first error.
absl::Status DeleteAll(parquet::Store& store, std::span<const std::string> paths);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_REQUESTS_H_
