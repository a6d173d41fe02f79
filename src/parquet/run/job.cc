#include "parquet/run/job.h"

#include <algorithm>
#include <chrono>

#include "arrow/util/thread_pool.h"
#include "base/status.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

constexpr int kMaxThreads = 1024;
constexpr std::chrono::milliseconds kProgressInterval(100);

}  // namespace

struct Job::Loop {
  absl::FunctionRef<absl::Status(size_t)> task;
  size_t count;
  size_t started = 0;
  size_t finished = 0;
};

absl::Status Job::Run(const parquet::Resources& resources,
                      absl::FunctionRef<absl::Status(Job&)> work) {
  if (resources.threads < 0 || resources.threads > kMaxThreads) {
    return Invalid("the thread count must be from 1 to ", kMaxThreads, ", not ", resources.threads);
  }
  if (resources.progress) LAKECURVE_RETURN_IF_ERROR(resources.progress({.stage = "starting"}));
  Job job(resources.threads > 0 ? resources.threads
                                : std::min(arrow::GetCpuThreadPoolCapacity(), kMaxThreads));
  LAKECURVE_RETURN_IF_ERROR(Catching([&] {
    for (size_t i = 1; i < job.thread_count_; ++i) job.threads_.emplace_back([&] { job.Help(); });
    job.threads_.emplace_back([&job, work] {
      job.Stop(Catching([&] { return work(job); }));
      const std::lock_guard lock(job.mutex_);
      job.is_finished_ = true;
      job.finished_.notify_one();
    });
    return absl::OkStatus();
  }));
  job.Watch(resources);
  return job.status();
}

// Also reached early, if the progress callback throws.
Job::~Job() {
  Stop(absl::CancelledError());
  {
    const std::lock_guard lock(mutex_);
    is_finished_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Job::Watch(const parquet::Resources& resources) {
  std::unique_lock lock(mutex_);
  while (!finished_.wait_for(lock, kProgressInterval, [&] { return is_finished_; })) {
    if (!resources.progress || stopped_) continue;
    Progress progress{stage_, rows_done_, rows_total_};
    // A file that is started again counts its first rows twice.
    if (progress.total > 0) progress.done = std::min(progress.done, progress.total);
    lock.unlock();
    Stop(resources.progress(progress));
    lock.lock();
  }
}

void Job::Stop(const absl::Status& error) {
  if (error.ok()) return;
  const std::lock_guard lock(mutex_);
  error_.Update(error);
  stopped_ = true;
}

absl::Status Job::status() {
  if (!stopped_) return absl::OkStatus();
  const std::lock_guard lock(mutex_);
  return error_;
}

void Job::StartStage(const char* stage, uint64_t rows_total) {
  if (pinned_) return;
  const std::lock_guard lock(mutex_);
  stage_ = stage;
  rows_total_ = rows_total;
  rows_done_ = 0;
}

absl::Status Job::Advance(uint64_t rows) {
  if (!pinned_) rows_done_ += rows;
  return status();
}

void Job::RunTask(Loop& loop, std::unique_lock<std::mutex>& lock) {
  const size_t index = loop.started++;
  if (loop.started == loop.count) std::erase(open_loops_, &loop);
  lock.unlock();
  if (!stopped_) Stop(Catching([&] { return loop.task(index); }));
  lock.lock();
  if (++loop.finished == loop.count) changed_.notify_all();
}

void Job::Help() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return is_finished_ || !open_loops_.empty(); });
    if (open_loops_.empty()) return;
    RunTask(*open_loops_.front(), lock);
  }
}

absl::Status Job::ForEach(size_t count, absl::FunctionRef<absl::Status(size_t)> task) {
  if (count == 0) return status();
  Loop loop{task, count};
  std::unique_lock lock(mutex_);
  open_loops_.push_back(&loop);
  if (count > 1) changed_.notify_all();
  while (loop.started < count) RunTask(loop, lock);
  // Until the last tasks end, help with the loops that they open, which are the newest.
  while (loop.finished < count) {
    if (open_loops_.empty()) {
      changed_.wait(lock);
    } else {
      RunTask(*open_loops_.back(), lock);
    }
  }
  return error_;
}

absl::Status Job::ForEach(size_t count, size_t lanes,
                          absl::FunctionRef<absl::Status(size_t, size_t)> task) {
  std::atomic<size_t> next = 0;
  return ForEach(std::min(count, lanes), [&](size_t lane) {
    for (size_t index = next++; index < count && !stopped_; index = next++) {
      LAKECURVE_RETURN_IF_ERROR(task(index, lane));
    }
    return absl::OkStatus();
  });
}

}  // namespace lakecurve::internal
