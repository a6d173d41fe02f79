// Huge pages for large blocks from the heap.

#ifndef LAKECURVE_SRC_BASE_HUGE_PAGES_H_
#define LAKECURVE_SRC_BASE_HUGE_PAGES_H_

#include <cstddef>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace lakecurve::internal {

// Such a block is fresh, and faulting it in a small page at a time can take as long as the work
// that is done in it. Call this before touching it. A hint, which the system may ignore.
inline void AskForHugePages([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePageBytes = 2 << 20;
  if (std::align(kHugePageBytes, kHugePageBytes, start, bytes) != nullptr) {
    madvise(start, bytes - bytes % kHugePageBytes, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_BASE_HUGE_PAGES_H_
