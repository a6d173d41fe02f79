#include "parquet/store/cloud_store.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "arrow/buffer.h"
#include "arrow/filesystem/filesystem.h"
#include "arrow/io/interfaces.h"
#include "base/status.h"
#include "parquet/run/errors.h"
#include "parquet/store/paths.h"
#include "parquet/store/staged_sink.h"

namespace lakecurve::internal {
namespace {

using arrow::fs::FileInfo;
using arrow::fs::FileSystem;
using parquet::StoredFile;

constexpr std::string_view kSeparator = "://";

std::string_view BucketOf(std::string_view uri) {
  return uri.substr(0, uri.find('/', uri.find(kSeparator) + kSeparator.size()));
}

// Arrow sends each part in the background and without a copy, and holds it until that is done.
absl::Status Send(const LocalFile& file, uint64_t size_bytes, arrow::io::OutputStream& stream) {
  constexpr uint64_t kPartBytes = 10 << 20;  // Arrow's on S3.
  constexpr uint64_t kPartsAtOnce = 3;
  for (uint64_t offset = 0; offset < size_bytes; offset += kPartBytes) {
    if (offset > 0 && offset % (kPartsAtOnce * kPartBytes) == 0) {
      LAKECURVE_RETURN_IF_ERROR(FromArrow(stream.Flush()));
    }
    LAKECURVE_ASSIGN_OR_RETURN(
        const std::shared_ptr<arrow::Buffer> part,
        FromArrow(arrow::AllocateBuffer(std::min(kPartBytes, size_bytes - offset))));
    LAKECURVE_RETURN_IF_ERROR(file.Read(offset, part->mutable_span_as<char>()));
    LAKECURVE_RETURN_IF_ERROR(FromArrow(stream.Write(part)));
  }
  return FromArrow(stream.Close());
}

absl::Status Put(const LocalFile& file, uint64_t size_bytes, FileSystem& filesystem,
                 const std::string& path) {
  LAKECURVE_ASSIGN_OR_RETURN(const auto stream, FromArrow(filesystem.OpenOutputStream(path)));
  absl::Status status = Send(file, size_bytes, *stream);
  if (!status.ok()) (void)stream->Abort();  // Its destructor would publish what it has.
  return status;
}

// By way of a name that readers skip.
absl::Status PutUnseen(const LocalFile& file, uint64_t size_bytes, FileSystem& filesystem,
                       const std::string& path) {
  const std::string hidden = JoinPath(ParentPath(path), Cat(".", BaseName(path), ".tmp"));
  absl::Status status = Put(file, size_bytes, filesystem, hidden);
  if (status.ok()) status = FromArrow(filesystem.CopyFile(hidden, path));
  status.Update(FromArrow(filesystem.DeleteFile(hidden)));
  return status;
}

}  // namespace

absl::StatusOr<std::string> CloudStore::Add(std::string_view uri) {
  const std::string_view object = uri.substr(0, uri.find('?'));
  const std::string_view query = uri.substr(std::min(object.size() + 1, uri.size()));
  const std::string scheme = absl::AsciiStrToLower(ToAbsl(uri.substr(0, uri.find(kSeparator))));
  const std::string_view key = object.substr(BucketOf(object).size());
  const std::string_view authority = BucketOf(object).substr(scheme.size() + kSeparator.size());

  const size_t at = authority.rfind('@');
  const std::string_view host = authority.substr(at + 1);
  // Only Azure's emulators are named by a port. Any other colon is that of a password, which a
  // slash of its own has cut short.
  const bool is_cut = host.find(':') != std::string_view::npos &&
                      (!scheme.starts_with("abfs") || key.find('@') != std::string_view::npos);
  if (host.empty() || is_cut) {
    return Invalid("a URI of ", scheme, ":// names no bucket; give any credentials in variables");
  }
  const bool has_password = at != std::string_view::npos && authority.find(':') < at;
  const std::string name = Cat(scheme, kSeparator, has_password ? host : authority);
  if (!buckets_.contains(name)) {
    if (has_password) secrets_.emplace_back(authority.substr(0, at));
    absl::StatusOr<CloudBucket> bucket =
        Catching([&] { return OpenBucket(scheme, authority, query, secrets_); });
    LAKECURVE_RETURN_IF_ERROR(Failure("open", name, bucket.status()));
    buckets_.emplace(name, *std::move(bucket));
  }
  return WithoutTrailingSlash(Cat(name, key));
}

CloudStore::Place CloudStore::Find(const std::string& path) const {
  const std::string name(BucketOf(path));
  const CloudBucket& bucket = buckets_.at(name);
  return {bucket,
          WithoutTrailingSlash(JoinPath(bucket.root, path == name ? "" : PathBelow(name, path)))};
}

absl::Status CloudStore::Failure(std::string_view verb, std::string_view path,
                                 const absl::Status& status) const {
  if (status.ok()) return status;
  std::string message = Cat("cannot ", verb, " ", path, ": ", status.message());
  for (const std::string& secret : secrets_) absl::StrReplaceAll({{secret, "..."}}, &message);
  // Arrow gives a refusal by S3 or Azure only in words.
  const bool is_denied =
      absl::StrContains(message, "ACCESS_DENIED") || absl::StrContains(message, " 403 ");
  return {is_denied ? absl::StatusCode::kPermissionDenied : status.code(), message};
}

absl::StatusOr<std::vector<StoredFile>> CloudStore::List(const std::string& directory) {
  const Place place = Find(directory);
  arrow::fs::FileSelector selector;
  selector.base_dir = place.path;
  selector.recursive = selector.allow_not_found = true;
  const auto entries =
      Catching([&] { return FromArrow(place.bucket.filesystem->GetFileInfo(selector)); });
  LAKECURVE_RETURN_IF_ERROR(Failure("list", directory, entries.status()));
  std::vector<StoredFile> files;
  for (const FileInfo& entry : *entries) {
    if (!entry.IsFile() || entry.path() == place.path) continue;
    files.push_back({JoinPath(directory, PathBelow(place.path, entry.path())),
                     static_cast<uint64_t>(entry.size())});
  }
  return files;
}

absl::StatusOr<std::optional<uint64_t>> CloudStore::Size(const std::string& path) {
  const Place place = Find(path);
  const auto info =
      Catching([&] { return FromArrow(place.bucket.filesystem->GetFileInfo(place.path)); });
  LAKECURVE_RETURN_IF_ERROR(Failure("find", path, info.status()));
  return info->IsFile() ? std::optional<uint64_t>(info->size()) : std::nullopt;
}

absl::StatusOr<parquet::Store::Reader> CloudStore::Open(const StoredFile& file) {
  const Place place = Find(file.path);
  FileInfo info(place.path, arrow::fs::FileType::File);
  info.set_size(file.size_bytes);  // Which spares a request.
  const auto opened =
      Catching([&] { return FromArrow(place.bucket.filesystem->OpenInputFile(info)); });
  LAKECURVE_RETURN_IF_ERROR(Failure("read", file.path, opened.status()));
  return [this, path = file.path, stream = *opened](uint64_t offset, std::span<char> out) {
    return Failure("read", path, Catching([&] {
                     return FromArrow(stream
                                          ->ReadAt(offset, out.size(),
                                                   /*allow_short_read=*/false, out.data())
                                          .status());
                   }));
  };
}

absl::StatusOr<std::unique_ptr<parquet::Store::Sink>> CloudStore::Create(
    const std::string& path, const std::string& spill_directory) {
  return StagedSink(spill_directory, [this, path](const LocalFile& file, uint64_t size_bytes) {
    const Place place = Find(path);
    const auto put = place.bucket.shows_uploads && size_bytes > 0 ? PutUnseen : Put;
    return Failure("write", path, Catching([&] {
                     return put(file, size_bytes, *place.bucket.filesystem, place.path);
                   }));
  });
}

absl::Status CloudStore::Delete(const std::string& path) {
  const Place place = Find(path);
  absl::Status status =
      Catching([&] { return FromArrow(place.bucket.filesystem->DeleteFile(place.path)); });
  if (status.ok()) return status;
  // As it is when a request is repeated.
  const absl::StatusOr<std::optional<uint64_t>> size = Size(path);
  return size.ok() && !size->has_value() ? absl::OkStatus() : Failure("delete", path, status);
}

std::string CloudStore::Canonical(const std::string& path) const {
  const Place place = Find(path);
  return place.bucket.identity + place.path;
}

}  // namespace lakecurve::internal
