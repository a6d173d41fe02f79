// The threads, progress and cancellation of one long call.

#ifndef LAKECURVE_SRC_PARQUET_RUN_JOB_H_
#define LAKECURVE_SRC_PARQUET_RUN_JOB_H_

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "lakecurve/parquet/resources.h"

namespace lakecurve::internal {

// The most tasks that may each hold a file open: well within a limit of 256 descriptors.
inline constexpr size_t kMaxOpenFiles = 64;

class Job {
 public:
  // Runs `work` on a thread of the job while the calling thread reports progress. Exceptions become
  // errors. Returns the first error of any thread, once all have stopped.
  static absl::Status Run(const parquet::Resources& resources,
                          absl::FunctionRef<absl::Status(Job&)> work);

  // Calls task(0) to task(count - 1), on this thread and on any that are idle. Tasks may call it in
  // turn. An error stops the whole job.
  absl::Status ForEach(size_t count, absl::FunctionRef<absl::Status(size_t)> task);

  // The same with at most `lanes` tasks at a time, started in order. No two of those have the same
  // lane, so it can index memory that tasks reuse.
  absl::Status ForEach(size_t count, size_t lanes,
                       absl::FunctionRef<absl::Status(size_t index, size_t lane)> task);

  // `stage` must be a literal.
  void StartStage(const char* stage, uint64_t rows_total);
  // Counts rows as done. Fails if the job has been stopped, so call it often.
  absl::Status Advance(uint64_t rows);

  // For many small rewrites side by side, whose stages would flicker: while it is pinned, the stage
  // stays as it is and only AdvancePinned counts.
  void PinStage(bool pinned) { pinned_ = pinned; }
  void AdvancePinned(uint64_t rows) { rows_done_ += rows; }

  size_t threads() const { return thread_count_; }

 private:
  struct Loop;

  explicit Job(size_t thread_count) : thread_count_(thread_count) {}
  ~Job();

  void Watch(const parquet::Resources& resources);
  void Stop(const absl::Status& error);
  absl::Status status();
  void RunTask(Loop& loop, std::unique_lock<std::mutex>& lock);
  void Help();

  const size_t thread_count_;
  std::vector<std::thread> threads_;
  std::atomic<bool> stopped_ = false;
  std::atomic<bool> pinned_ = false;
  std::atomic<uint64_t> rows_done_ = 0;

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable changed_;
  std::condition_variable finished_;
  std::vector<Loop*> open_loops_;  // Those with tasks to hand out, outermost first.
  bool is_finished_ = false;
  absl::Status error_;
  const char* stage_ = "starting";
  uint64_t rows_total_ = 0;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_RUN_JOB_H_
