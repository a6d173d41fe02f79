#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include "arrow/buffer.h"
#include "gmock/gmock.h"
#include "parquet/run/allocator.h"
#include "parquet/run/budget.h"
#include "parquet/run/errors.h"
#include "parquet/run/job.h"
#include "support/testing.h"

namespace lakecurve::internal {
namespace {

using test::FailsWith;

constexpr uint64_t kMB = 1 << 20;

TEST(Job, RunsEveryTaskOfNestedLoopsOnce) {
  std::vector<int> runs(20 * 30);
  ASSERT_OK(Job::Run({.threads = 4}, [&](Job& job) {
    return job.ForEach(20, [&](size_t outer) {
      return job.ForEach(30, [&](size_t inner) {
        ++runs[outer * 30 + inner];
        return job.Advance(1);
      });
    });
  }));
  EXPECT_THAT(runs, ::testing::Each(1));
}

TEST(Job, GivesALaneToOneTaskAtATime) {
  std::vector<std::atomic<bool>> is_taken(3);
  std::atomic<int> runs = 0;
  ASSERT_OK(Job::Run({.threads = 6}, [&](Job& job) {
    return job.ForEach(200, 3, [&](size_t, size_t lane) {
      EXPECT_FALSE(is_taken.at(lane).exchange(true));
      std::this_thread::yield();
      is_taken[lane] = false;
      ++runs;
      return absl::OkStatus();
    });
  }));
  EXPECT_EQ(runs, 200);
}

TEST(Job, IsStoppedByAnExceptionInAnyTask) {
  const absl::Status status = Job::Run({.threads = 2}, [&](Job& job) {
    return job.ForEach(2, [&](size_t task) {
      if (task == 0) throw std::runtime_error("broken");
      while (job.Advance(1).ok()) std::this_thread::yield();
      return absl::OkStatus();
    });
  });
  EXPECT_TRUE(FailsWith(status, "broken"));
}

TEST(Job, IsStoppedFromTheCallersThread) {
  const auto caller = std::this_thread::get_id();
  const auto stop = [&](const Progress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    return progress.stage == "working" ? absl::CancelledError("enough") : absl::OkStatus();
  };
  const absl::Status status = Job::Run({.threads = 2, .progress = stop}, [&](Job& job) {
    job.StartStage("working", 0);
    while (job.Advance(1).ok()) std::this_thread::yield();
    return absl::OkStatus();
  });
  EXPECT_TRUE(FailsWith(status, "enough"));
}

TEST(Errors, KeepTheirCodeThroughArrow) {
  const absl::Status full = absl::ResourceExhaustedError("the disk is full");
  EXPECT_EQ(FromArrow(ToArrow(full)), full);
  EXPECT_TRUE(
      absl::IsResourceExhausted(Catching([]() -> absl::Status { throw std::bad_alloc(); })));
}

TEST(PagePool, KeepsBytesAsABufferIsMappedAndUnmapped) {
  const auto buffer = *arrow::AllocateResizableBuffer(1, PagePool());
  buffer->mutable_data()[0] = 7;
  for (const size_t size : {kMappedBytes, 3 * kMappedBytes, size_t{100}}) {
    ASSERT_OK(FromArrow(buffer->Resize(size)));
    buffer->mutable_data()[size - 1] = 1;
    EXPECT_EQ(buffer->data()[0], 7);
  }
}

TEST(Budget, SharesOutNoMoreThanItHas) {
  for (const uint64_t bytes : {32 * kMB, 256 * kMB, 4096 * kMB}) {
    for (const size_t threads : {1, 2, 64}) {
      const Budget budget(bytes, threads);
      for (const uint64_t size : {kMB, 50 * kMB, 5000 * kMB}) {
        const ReadShare read =
            budget.ForReading(100, size, budget.BucketCount(size, size / 100, 450), 450);
        EXPECT_LE(read.lanes, threads);
        EXPECT_LE(read.lanes * (read.batch_bytes + read.page_bytes) + read.StoreBytes(0), bytes);

        const WriteCosts costs{.bucket_bytes = budget.max_bucket_bytes(),
                               .row_group_bytes = size,
                               .column_bytes = kMB};
        const WriteShare write = budget.ForWriting(100, costs);
        const uint64_t encoder = write.is_by_column ? costs.column_bytes : costs.row_group_bytes;
        EXPECT_LE(write.lanes * write.buckets_at_once, threads);
        EXPECT_LE(write.lanes * (encoder + write.buckets_at_once * costs.bucket_bytes) +
                      write.store_bytes,
                  bytes);
      }
    }
  }
}

TEST(Budget, WritesByColumnOnlyIfARowGroupDoesNotFit) {
  const Budget budget(256 * kMB, 8);
  EXPECT_FALSE(
      budget.ForWriting(8, {.row_group_bytes = 200 * kMB, .column_bytes = kMB}).is_by_column);
  EXPECT_TRUE(
      budget.ForWriting(8, {.row_group_bytes = 300 * kMB, .column_bytes = kMB}).is_by_column);
}

TEST(Budget, TakesRoomForLargeRowsFromTheStore) {
  const ReadShare share = Budget(256 * kMB, 2).ForReading(2, kMB);
  EXPECT_LE(share.StoreBytes(10 * kMB), share.StoreBytes(100) - 2 * 10 * kMB);
  EXPECT_EQ(share.StoreBytes(1000 * kMB), 0);
}

}  // namespace
}  // namespace lakecurve::internal
