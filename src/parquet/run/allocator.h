// Where large buffers come from. What malloc frees stays with the arena of the thread that took it,
// and seldom fits the next request, so with many threads a rewrite would take twice its budget
// (`scripts/bench memory --threads 16`).

#ifndef LAKECURVE_SRC_PARQUET_RUN_ALLOCATOR_H_
#define LAKECURVE_SRC_PARQUET_RUN_ALLOCATOR_H_

#include <cstddef>

namespace arrow {
class MemoryPool;
}  // namespace arrow

namespace lakecurve::internal {

// Buffers of this size or more come straight from the system, and go straight back.
inline constexpr size_t kMappedBytes = 4 << 20;

// Null on failure. Takes memory only as far as it is written.
char* MapBytes(size_t size);
void UnmapBytes(char* bytes, size_t size);

// For Arrow's pages and dictionaries: malloc, or MapBytes. Arrow's default pool keeps some 50 MB
// that were freed, and clears huge pages that a small table never fills.
arrow::MemoryPool* PagePool();

// Gives the system what malloc has kept. It would else count twice, since a phase's buffers seldom
// fit those of the last.
void ReleaseFreedMemory();

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_RUN_ALLOCATOR_H_
