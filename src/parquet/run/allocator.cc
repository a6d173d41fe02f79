#include "parquet/run/allocator.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "arrow/memory_pool.h"

namespace lakecurve::internal {
namespace {

class MappingPool final : public arrow::MemoryPool {
 public:
  arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override {
    if (std::cmp_less(size, kMappedBytes)) return small_.Allocate(size, alignment, out);
    *out = reinterpret_cast<uint8_t*>(MapBytes(size));
    return *out != nullptr ? arrow::Status::OK()
                           : arrow::Status::OutOfMemory("out of memory for ", size, " bytes");
  }

  arrow::Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment,
                           uint8_t** bytes) override {
    uint8_t* moved = nullptr;
    ARROW_RETURN_NOT_OK(Allocate(new_size, alignment, &moved));
    std::copy_n(*bytes, std::min(old_size, new_size), moved);
    Free(std::exchange(*bytes, moved), old_size, alignment);
    return arrow::Status::OK();
  }

  void Free(uint8_t* bytes, int64_t size, int64_t alignment) override {
    if (std::cmp_less(size, kMappedBytes)) return small_.Free(bytes, size, alignment);
    UnmapBytes(reinterpret_cast<char*>(bytes), size);
  }

  // Nothing reads these, which leave the mapped buffers out.
  int64_t bytes_allocated() const override { return small_.bytes_allocated(); }
  int64_t total_bytes_allocated() const override { return small_.total_bytes_allocated(); }
  int64_t num_allocations() const override { return small_.num_allocations(); }
  std::string backend_name() const override { return "lakecurve"; }

 private:
  arrow::MemoryPool& small_ = *arrow::system_memory_pool();
};

}  // namespace

char* MapBytes(size_t size) {
  void* const mapping =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return mapping != MAP_FAILED ? static_cast<char*>(mapping) : nullptr;
}

void UnmapBytes(char* bytes, size_t size) { munmap(bytes, size); }

arrow::MemoryPool* PagePool() {
  static auto* const pool = new MappingPool();
  return pool;
}

void ReleaseFreedMemory() { arrow::system_memory_pool()->ReleaseUnused(); }

}  // namespace lakecurve::internal
