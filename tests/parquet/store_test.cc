#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/random.h"
#include "gmock/gmock.h"
#include "lakecurve/parquet/cluster.h"
#include "parquet/arrow_files.h"
#include "parquet/memory_store.h"
#include "parquet/store/block_cache.h"
#include "parquet/store/listing.h"
#include "parquet/store/locate.h"
#include "parquet/store/paths.h"

namespace lakecurve::internal {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::MemoryStore;

absl::StatusOr<std::vector<FoundFile>> Find(MemoryStore& store, const std::string& path) {
  return FindFiles(store, {&path, 1});
}

TEST(Listing, TakesOneRequestAndSkipsHiddenNames) {
  MemoryStore store;
  for (const char* name : {"p=1/a", "p=1.5/b", "p=1/_SUCCESS", "_tmp/_delta_log/0.json", ".x/c",
                           "_q=2/d", "p=1_$folder$", "metadata/notes"}) {
    store.files[JoinPath("s3://b/events", name)];
  }
  const std::vector<FoundFile> found = Find(store, "s3://b/events/").value();
  std::vector<std::string> paths(found.size());
  for (size_t i = 0; i < found.size(); ++i)
    paths[i] = PathBelow("s3://b/events", found[i].file.path);
  EXPECT_THAT(paths, ElementsAre("_q=2/d", "metadata/notes", "p=1/a", "p=1.5/b"));
  EXPECT_THAT(found[2].partition, ElementsAre("p=1"));
  EXPECT_THAT(store.requests, ElementsAre(std::pair("list", 1)));
}

TEST(Listing, RefusesAnyPartOfATable) {
  for (const char* mark :
       {"_delta_log/0.json", "metadata/v1.metadata.json", ".hoodie/a", "_spark_metadata/0"}) {
    MemoryStore store;
    store.files = {{JoinPath("s3://b/t", mark), ""}, {"s3://b/t/data/p=1/a", ""}};
    for (const char* path :
         {"s3://b", "s3://b/t", "s3://b/t/data", "s3://b/t/data/p=1", "s3://b/t/data/p=1/a"}) {
      EXPECT_THAT(Find(store, path).status().ToString(), HasSubstr("s3://b/t is ")) << mark << path;
    }
  }
}

TEST(Locate, TakesFileUrisAndRepeatsNoSecret) {
  const auto locate = [](const std::string& path) { return Locate({&path, 1}, nullptr); };
  for (const char* uri : {"file:///a%20b", "file:/a%20b", "FILE://localhost/a b", "/a b"}) {
    EXPECT_THAT(locate(uri).value().paths, ElementsAre("/a b"));
  }
  for (const char* uri : {"file://u:SECRET@host/a", "ftp://u:SECRET@host/a?sig=SECRET",
                          "s3://u:SECRET/x@b/a", "s3://u:/SECRET@b/a", "gs://u:7/SECRET@b/a",
                          "abfs://u:7/SECRET@b/a", "s3:/u:SECRET@b/a", "s3:///a?sig=SECRET"}) {
    const absl::Status status = locate(uri).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
    EXPECT_THAT(status.ToString(), ::testing::Not(HasSubstr("SECRET")));
  }
}

TEST(ReadPlan, CoversEveryPartOnceAndTheCacheGivesItsBytes) {
  Random random(1);
  const auto store = std::make_shared<MemoryStore>();
  std::string& file = store->files["f"];
  for (uint32_t i = 0; file.size() < 3'000'000; ++i) file += std::to_string(i * 7919);
  for (int trial = 0; trial < 30; ++trial) {
    const uint64_t block_bytes = 20'000 + random.Next() % 500'000;
    const auto plan = std::make_shared<ReadPlan>(block_bytes);
    std::vector<ByteRange> all;
    for (uint64_t offset = 0; offset < 1'000'000;) {
      std::vector<ByteRange> parts(1 + random.Next() % 5);
      for (ByteRange& part : parts) {
        part = {0, offset + random.Next() % 2 * (random.Next() % 50'000), random.Next() % 300'000};
        offset = all.emplace_back(part).end();
      }
      plan->Add(parts);
    }
    std::vector<ByteRange> blocks(plan->blocks().begin(), plan->blocks().end());
    std::ranges::sort(blocks);
    for (size_t i = 0; i < blocks.size(); ++i) {
      ASSERT_LE(blocks[i].size, block_bytes);
      ASSERT_LE(i == 0 ? 0 : blocks[i - 1].end(), blocks[i].offset);
    }

    BlockCache cache(store, {{"f", file.size()}});
    cache.SetLimit(UINT32_MAX);
    store->requests.clear();
    const parquet::Store::Reader read = cache.Open(0, plan);
    for (const ByteRange& part : all) {
      std::string bytes(part.size, ' ');
      ASSERT_TRUE(read(part.offset, bytes).ok());
      ASSERT_TRUE(bytes == file.substr(part.offset, part.size));
    }
    cache.Settle(/*keeps_blocks=*/false);
    EXPECT_EQ(store->requests["read"], std::ssize(blocks));
  }
}

class Output : public ::testing::Test {
 protected:
  Output() {
    source_->files["in/p=1/a"] = testing::FileOf(*testing::NoiseTable(2, 40, 1));
    source_->files["in/p=2/a"] = testing::FileOf(*testing::NoiseTable(2, 40, 2));
  }

  absl::Status Cluster(bool overwrite, const std::string& where = "") {
    parquet::ClusterOptions options{.where = where, .overwrite = overwrite, .store = store_};
    options.rewrite.cuts.file_count = 2;
    options.rewrite.resources.threads = 2;
    return parquet::Cluster(Open("in", source_).value(), "out", options).status();
  }

  static absl::StatusOr<parquet::Input> Open(const std::string& path,
                                             const std::shared_ptr<MemoryStore>& store) {
    return parquet::Input::Find({&path, 1}, store);
  }

  int64_t RowCount() const {
    int64_t rows = 0;
    for (const auto& [path, bytes] : store_->files) {
      if (path.ends_with(".parquet")) rows += testing::RowsOf(bytes)->num_rows();
    }
    return rows;
  }

  const std::shared_ptr<MemoryStore> source_ = std::make_shared<MemoryStore>();
  const std::shared_ptr<MemoryStore> store_ = std::make_shared<MemoryStore>();
};

TEST_F(Output, ReplacesOnlyItsOwnAndOnlyWhenAsked) {
  ASSERT_TRUE(Cluster(false).ok());
  EXPECT_TRUE(absl::IsAlreadyExists(Cluster(false)));
  const auto before = store_->files;
  ASSERT_TRUE(Cluster(true, "p = 2").ok());
  for (const auto& [path, bytes] : before) {
    EXPECT_EQ(store_->files.contains(path), !path.starts_with("out/p=2")) << path;
  }
  EXPECT_EQ(RowCount(), 80);
  store_->files["out/p=1/mine.txt"];
  EXPECT_THAT(Cluster(true).ToString(), HasSubstr("did not write out/p=1/mine.txt"));
}

// A store that fails every request from one on is to the output what a kill is.
TEST_F(Output, IsWholeOrFlaggedWhereverARunStopsAndTheNextMendsIt) {
  ASSERT_TRUE(Cluster(false).ok());
  const auto earlier = store_->files;
  for (const bool replaces : {false, true}) {
    for (const int64_t failures : {int64_t{1}, INT64_MAX}) {
      for (int successes = 0;; ++successes) {
        SCOPED_TRACE(::testing::Message() << replaces << " " << failures << " " << successes);
        store_->files = replaces ? earlier : decltype(earlier){};
        store_->successes = successes;
        store_->failures = failures;
        if (Cluster(replaces).ok() && store_->successes >= 0) break;
        store_->successes = INT64_MAX;
        const bool is_readable = Open("out", store_).ok();
        if (is_readable) {
          ASSERT_EQ(RowCount(), 80);
        }
        // Stopped just before the marker, it is whole, but no longer known to be ours.
        if (is_readable && !store_->files.contains("out/_lakecurve")) continue;
        ASSERT_EQ(Cluster(replaces || is_readable), absl::OkStatus());
        ASSERT_EQ(RowCount(), 80);
        ASSERT_EQ(store_->files.size(), 5);
      }
    }
  }
}

}  // namespace

}  // namespace lakecurve::internal
