#include "parquet/store/requests.h"

#include <utility>

#include "parquet/run/errors.h"

namespace lakecurve::internal {

absl::Status Requests::Start(uint64_t bytes, std::function<absl::Status()> call) {
  // The call is destroyed as it ends, and not with its future, so that it frees what it holds.
  auto result = std::async(std::launch::async, [call = std::move(call)]() mutable {
    return Catching(std::exchange(call, nullptr));
  });
  {
    const std::lock_guard lock(mutex_);
    calls_.push_back({bytes, std::move(result)});
    bytes_ += bytes;
  }
  return WaitUntil(kParallelRequests - 1);
}

absl::Status Requests::Finish() { return WaitUntil(0); }

absl::Status Requests::WaitUntil(size_t max_count) {
  std::unique_lock lock(mutex_);
  while (calls_.size() > max_count || bytes_ > max_bytes_) {
    Call oldest = std::move(calls_.front());
    calls_.pop_front();
    bytes_ -= oldest.bytes;
    lock.unlock();
    const absl::Status status = oldest.result.get();
    lock.lock();
    error_.Update(status);
  }
  return error_;
}

absl::Status DeleteAll(parquet::Store& store, std::span<const std::string> paths) {
  Requests requests;
  for (const std::string& path : paths) {
    if (!requests.Start(0, [&] { return store.Delete(path); }).ok()) break;
  }
  return requests.Finish();
}

}  // namespace lakecurve::internal
