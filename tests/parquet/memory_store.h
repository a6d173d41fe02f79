// An object store in memory, which counts requests and can fail them.

#ifndef LAKECURVE_TESTS_PARQUET_MEMORY_STORE_H_
#define LAKECURVE_TESTS_PARQUET_MEMORY_STORE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/parquet/store.h"

namespace lakecurve::testing {

class MemoryStore final : public parquet::Store {
 public:
  absl::StatusOr<std::vector<parquet::StoredFile>> List(const std::string& directory) override {
    const std::lock_guard lock(mutex_);
    if (absl::Status status = Request("list"); !status.ok()) return status;
    std::vector<parquet::StoredFile> found;
    for (const auto& [path, bytes] : files) {
      if (path.starts_with(directory + "/")) found.push_back({path, bytes.size()});
    }
    return found;
  }

  absl::StatusOr<std::optional<uint64_t>> Size(const std::string& path) override {
    const std::lock_guard lock(mutex_);
    if (absl::Status status = Request("size"); !status.ok()) return status;
    return files.contains(path) ? std::optional<uint64_t>(files[path].size()) : std::nullopt;
  }

  absl::StatusOr<Reader> Open(const parquet::StoredFile& file) override {
    return [this, path = file.path](uint64_t offset, std::span<char> out) {
      const std::lock_guard lock(mutex_);
      if (absl::Status status = Request("read"); !status.ok()) return status;
      bytes_read += out.size();
      files.at(path).copy(out.data(), out.size(), offset);
      return absl::OkStatus();
    };
  }

  absl::StatusOr<std::unique_ptr<Sink>> Create(const std::string& path,
                                               const std::string&) override {
    return std::make_unique<Upload>(*this, path);
  }

  absl::Status Delete(const std::string& path) override {
    const std::lock_guard lock(mutex_);
    absl::Status status = Request("delete");
    if (status.ok()) files.erase(path);
    return status;
  }

  // Use these only between calls.
  std::map<std::string, std::string> files;
  std::map<std::string, int> requests;  // By kind.
  uint64_t bytes_read = 0;
  // After this many requests, the next `failures` fail.
  int64_t successes = INT64_MAX;
  int64_t failures = 1;

 private:
  class Upload final : public Sink {
   public:
    Upload(MemoryStore& store, std::string path) : store_(store), path_(std::move(path)) {}

    absl::Status Write(std::span<const char> bytes) override {
      bytes_.append(bytes.data(), bytes.size());
      return absl::OkStatus();
    }

    absl::Status Commit() override {
      const std::lock_guard lock(store_.mutex_);
      absl::Status status = store_.Request("put");
      if (status.ok()) store_.files[path_] = bytes_;
      return status;
    }

   private:
    MemoryStore& store_;
    std::string path_;
    std::string bytes_;
  };

  absl::Status Request(const std::string& kind) {
    ++requests[kind];
    return successes-- <= 0 && failures-- > 0 ? absl::UnavailableError("down") : absl::OkStatus();
  }

  std::mutex mutex_;
};

}  // namespace lakecurve::testing

#endif  // LAKECURVE_TESTS_PARQUET_MEMORY_STORE_H_
