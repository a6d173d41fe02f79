#include "parquet/sort/row_store.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/status.h"
#include "parquet/run/errors.h"
#include "parquet/store/paths.h"

namespace lakecurve::internal {
namespace {

// A piece is this header, a LeafEntry for each leaf, and then each leaf's offsets (if its width is
// variable), values and depths (if it has any). It is read only by the process that wrote it.
struct PieceHeader {
  PieceLocation previous;
  uint64_t sequence;
  uint64_t row_count;
};

struct LeafEntry {
  uint64_t start : 63;
  uint64_t has_depths : 1;
};

constexpr size_t kMappingBytes = 64 << 20;
constexpr size_t kBucketSplits = 16;

size_t Aligned(size_t size) { return (size + 7) & ~size_t{7}; }

size_t OffsetBytes(const LeafRows& rows) {
  return rows.is_variable() ? (rows.size + 1) * sizeof(int32_t) : 0;
}

size_t PackedSize(const LeafRows& rows) {
  return Aligned(OffsetBytes(rows) + rows.value_bytes() + (rows.depths != nullptr ? rows.size : 0));
}

size_t PieceSize(std::span<const LeafRows> leaves, size_t begin, size_t count) {
  size_t size = sizeof(PieceHeader) + leaves.size() * sizeof(LeafEntry);
  for (const LeafRows& leaf : leaves) size += PackedSize(leaf.Slice(begin, count));
  return size;
}

void Pack(std::span<const LeafRows> leaves, size_t begin, const PieceHeader& header, char* piece) {
  std::memcpy(piece, &header, sizeof(header));
  auto* entry = reinterpret_cast<LeafEntry*>(piece + sizeof(header));
  size_t start = sizeof(header) + leaves.size() * sizeof(LeafEntry);
  for (const LeafRows& leaf : leaves) {
    const LeafRows rows = leaf.Slice(begin, header.row_count);
    *entry++ = {start, rows.depths != nullptr};
    char* out = piece + start;
    out = std::copy_n(reinterpret_cast<const char*>(rows.offsets), OffsetBytes(rows), out);
    out = std::copy_n(rows.values, rows.value_bytes(), out);
    if (rows.depths != nullptr) std::memcpy(out, rows.depths, rows.size);
    start += PackedSize(rows);
  }
}

LeafRows Unpack(const char* piece, int leaf, size_t width) {
  const LeafEntry entry = reinterpret_cast<const LeafEntry*>(piece + sizeof(PieceHeader))[leaf];
  LeafRows rows{.size = reinterpret_cast<const PieceHeader*>(piece)->row_count, .width = width};
  rows.offsets = reinterpret_cast<const int32_t*>(piece + entry.start);
  rows.values = piece + entry.start + OffsetBytes(rows);
  if (entry.has_depths) {
    rows.depths = reinterpret_cast<const uint8_t*>(rows.values + rows.value_bytes());
  }
  return rows;
}

}  // namespace

RowStore::~RowStore() {
  for (const std::span<char> mapping : mappings_) munmap(mapping.data(), mapping.size());
  if (file_ >= 0) close(file_);
}

absl::Status RowStore::Add(const LeafBatch& batch, std::span<const Share> shares, uint64_t sequence,
                           Bytes& scratch) {
  std::vector<LeafRows> leaves;
  leaves.reserve(batch.leaves.size());
  for (const LeafBuffer& leaf : batch.leaves) leaves.push_back(leaf.rows());
  const auto begin_of = [&](size_t i) { return i == 0 ? 0 : shares[i - 1].end; };
  std::vector<size_t> starts = {0};
  for (size_t i = 0; i < shares.size(); ++i) {
    starts.push_back(starts.back() + PieceSize(leaves, begin_of(i), shares[i].end - begin_of(i)));
  }

  std::vector<PieceHeader> headers(shares.size());
  std::unique_lock lock(mutex_);
  LAKECURVE_ASSIGN_OR_RETURN(const PieceLocation place, Allocate(starts.back()));
  for (size_t i = 0; i < shares.size(); ++i) {
    Bucket& bucket = *shares[i].bucket;
    headers[i] = {bucket.last_piece, sequence, shares[i].end - begin_of(i)};
    bucket.last_piece = {place.memory != nullptr ? place.memory + starts[i] : nullptr,
                         place.offset + starts[i], starts[i + 1] - starts[i]};
    bucket.row_count += headers[i].row_count;
    bucket.bytes += bucket.last_piece.size;
  }
  lock.unlock();

  scratch.Truncate(0);
  char* const out =
      place.memory != nullptr ? const_cast<char*>(place.memory) : scratch.Extend(place.size);
  for (size_t i = 0; i < shares.size(); ++i) Pack(leaves, begin_of(i), headers[i], out + starts[i]);
  return place.memory != nullptr ? absl::OkStatus() : WriteFile(place.offset, {out, place.size});
}

absl::StatusOr<PieceLocation> RowStore::Allocate(size_t size) {
  if (size > memory_left_) {
    if (file_ < 0) LAKECURVE_RETURN_IF_ERROR(OpenFile());
    file_size_ += size;
    return PieceLocation{nullptr, file_size_ - size, size};
  }
  if (size > unused_.size()) {
    const size_t length = std::max(size, std::min<size_t>(kMappingBytes, memory_left_));
    void* const mapping =
        mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {  // The budget is more than the system will give.
      memory_left_ = 0;
      return Allocate(size);
    }
    // No huge pages are asked for. They save little, and in a virtual machine that returns free
    // memory to its host they cost a third of a rewrite (`scripts/bench cluster`).
    unused_ = mappings_.emplace_back(static_cast<char*>(mapping), length);
  }
  const PieceLocation place{unused_.data(), 0, size};
  unused_ = unused_.subspan(size);
  memory_left_ -= size;
  resident_bytes_ += size;
  return place;
}

absl::StatusOr<std::vector<PieceLocation>> RowStore::ListPieces(const Bucket& bucket) const {
  std::vector<std::pair<uint64_t, PieceLocation>> sequenced;
  PieceHeader header{.previous = bucket.last_piece};
  while (header.previous.size > 0) {
    const PieceLocation piece = header.previous;
    if (piece.memory != nullptr) {
      std::memcpy(&header, piece.memory, sizeof(header));
    } else {
      LAKECURVE_RETURN_IF_ERROR(ReadFile(piece.offset, sizeof(header), &header));
    }
    sequenced.emplace_back(header.sequence, piece);
  }
  std::ranges::sort(sequenced, {}, [](const auto& entry) { return entry.first; });
  std::vector<PieceLocation> pieces;
  pieces.reserve(sequenced.size());
  for (const auto& [sequence, piece] : sequenced) pieces.push_back(piece);
  return pieces;
}

absl::Status RowStore::Read(const PieceLocation& piece, std::span<const int> leaves, Bytes& scratch,
                            LeafBatch& out) const {
  const char* bytes = piece.memory;
  if (bytes == nullptr) {
    scratch.Truncate(0);
    LAKECURVE_RETURN_IF_ERROR(ReadFile(piece.offset, piece.size, scratch.Extend(piece.size)));
    bytes = scratch.data();
  }
  for (size_t i = 0; i < leaves.size(); ++i) {
    out.leaves[i].Append(Unpack(bytes, leaves[i], out.leaves[i].width()));
  }
  out.row_count += reinterpret_cast<const PieceHeader*>(bytes)->row_count;
  return absl::OkStatus();
}

// The file has no name, so that nothing is left behind however the process ends.
absl::Status RowStore::OpenFile() {
#ifdef O_TMPFILE
  file_ = open(spill_directory_.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (file_ >= 0) return absl::OkStatus();
#endif
  std::string path = JoinPath(spill_directory_, ".lakecurve-spill-XXXXXX");
  file_ = mkostemp(path.data(), O_CLOEXEC);
  if (file_ < 0) return FileError(errno);
  unlink(path.c_str());
  return absl::OkStatus();
}

absl::Status RowStore::ReadFile(uint64_t offset, size_t size, void* out) const {
  for (size_t done = 0; done < size;) {
    const ssize_t count = pread(file_, static_cast<char*>(out) + done, size - done, offset + done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return FileError(count < 0 ? errno : EIO);
    done += count;
  }
  return absl::OkStatus();
}

absl::Status RowStore::WriteFile(uint64_t offset, std::span<const char> bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(file_, bytes.data() + done, bytes.size() - done, offset + done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return FileError(count < 0 ? errno : ENOSPC);
    done += count;
  }
  return absl::OkStatus();
}

absl::Status RowStore::FileError(int error) const {
  return IoError(error, Cat("cannot spill rows to ", spill_directory_));
}

size_t BucketSource::split_count() const { return std::min(pieces_.size(), kBucketSplits); }

absl::Status BucketSource::Scan(size_t split, std::span<const int> leaves, BatchFiller& out) const {
  Bytes scratch;
  const size_t end = (split + 1) * pieces_.size() / split_count();
  for (size_t i = split * pieces_.size() / split_count(); i < end; ++i) {
    LAKECURVE_RETURN_IF_ERROR(store_.Read(pieces_[i], leaves, scratch, out.batch()));
    LAKECURVE_RETURN_IF_ERROR(out.FlushIfFull());
  }
  return absl::OkStatus();
}

}  // namespace lakecurve::internal
