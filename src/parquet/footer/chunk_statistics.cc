#include "parquet/footer/chunk_statistics.h"

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "base/status.h"

namespace lakecurve::internal {
namespace {

// Thrift's compact protocol. After a fault nothing is left to read, so every loop ends.
class ThriftReader {
 public:
  enum Wire : uint8_t {
    kStop,
    kTrue,
    kFalse,
    kByte,
    kInt16,
    kInt32,
    kInt64,
    kDouble,
    kBinary,
    kList,
    kSet,
    kMap,
    kStruct,
    kUuid,
  };

  // A field's number and wire type as one value to switch on, so that a field of an unexpected type
  // is skipped like an unknown one.
  static constexpr int Tag(int number, Wire wire) { return number * 16 + wire; }

  explicit ThriftReader(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }

  int64_t Integer() {
    const uint64_t zigzag = Varint();
    return static_cast<int64_t>((zigzag >> 1) ^ (0 - (zigzag & 1)));
  }

  std::string_view Binary() { return Take(Varint()); }

  // Calls `read` with the tag of each field. It reads the value, or returns false to have it
  // skipped.
  void Struct(absl::FunctionRef<bool(int tag)> read) {
    uint16_t number = 0;
    for (uint8_t header = Byte(); (header & 15) != kStop; header = Byte()) {
      number = header >> 4 == 0 ? Integer() : number + (header >> 4);
      const auto wire = static_cast<Wire>(header & 15);
      if (!read(Tag(number, wire)) && wire > kFalse) Skip(wire);  // A bool lies in its header.
    }
  }

  // Calls `read` at the start of each item of a list.
  void List(absl::FunctionRef<void(Wire)> read) {
    const uint8_t header = Byte();
    for (uint64_t left = header >> 4 == 15 ? Varint() : header >> 4; left > 0 && ok_; --left) {
      read(static_cast<Wire>(header & 15));
    }
  }

 private:
  static constexpr int kMaxDepth = 64;

  void Skip(Wire wire) {
    if (++depth_ > kMaxDepth || wire == kStop || wire > kUuid) {
      Fail();
    } else if (wire <= kByte || wire == kDouble || wire == kUuid) {
      Take(wire == kUuid ? 16 : wire == kDouble ? 8 : 1);
    } else if (wire <= kInt64) {
      Varint();
    } else if (wire == kBinary) {
      Binary();
    } else if (wire == kStruct) {
      Struct([](int) { return false; });
    } else if (wire == kMap) {
      SkipMap();
    } else {
      List([&](Wire item) { Skip(item); });
    }
    --depth_;
  }

  void SkipMap() {
    uint64_t left = Varint();
    for (const uint8_t wires = left > 0 ? Byte() : 0; left > 0 && ok_; --left) {
      Skip(static_cast<Wire>(wires >> 4));
      Skip(static_cast<Wire>(wires & 15));
    }
  }

  uint64_t Varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t byte = Byte();
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    Fail();
    return 0;
  }

  uint8_t Byte() {
    const std::string_view byte = Take(1);
    return byte.empty() ? 0 : byte[0];
  }

  std::string_view Take(size_t size) {
    if (size > rest_.size()) Fail();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void Fail() {
    ok_ = false;
    rest_ = {};
  }

  std::string_view rest_;
  int depth_ = 0;
  bool ok_ = true;
};

using enum ThriftReader::Wire;
constexpr auto Tag = ThriftReader::Tag;

// Each function reads the struct of parquet.thrift that it is named after.

void ReadStatistics(ThriftReader& in, ChunkStatistics& chunk) {
  in.Struct([&](int tag) {
    switch (tag) {
      case Tag(1, kBinary):
        chunk.legacy_bounds.max = in.Binary();
        return true;
      case Tag(2, kBinary):
        chunk.legacy_bounds.min = in.Binary();
        return true;
      case Tag(3, kInt64):
        chunk.null_count = in.Integer();
        return true;
      case Tag(5, kBinary):
        chunk.bounds.max = in.Binary();
        return true;
      case Tag(6, kBinary):
        chunk.bounds.min = in.Binary();
        return true;
      case Tag(9, kInt64):
        chunk.nan_count = in.Integer();
        return true;
      default:
        return false;
    }
  });
}

void ReadColumnMetaData(ThriftReader& in, ChunkStatistics& chunk) {
  in.Struct([&](int tag) {
    if (tag == Tag(7, kInt64)) {
      chunk.compressed_bytes = in.Integer();
    } else if (tag == Tag(12, kStruct)) {
      ReadStatistics(in, chunk);
    } else {
      return false;
    }
    return true;
  });
}

void ReadColumnChunk(ThriftReader& in, ChunkStatistics& chunk) {
  in.Struct([&](int tag) {
    if (tag != Tag(3, kStruct)) return false;
    ReadColumnMetaData(in, chunk);
    return true;
  });
}

void ReadRowGroup(ThriftReader& in, std::vector<ChunkStatistics>& chunks) {
  in.Struct([&](int tag) {
    if (tag != Tag(1, kList)) return false;
    in.List([&](auto) { ReadColumnChunk(in, chunks.emplace_back()); });
    return true;
  });
}

void ReadColumnOrder(ThriftReader& in, ChunkOrder& order) {
  in.Struct([&](int tag) {
    order = static_cast<ChunkOrder>(tag / 16);
    return false;
  });
}

}  // namespace

absl::StatusOr<FooterStatistics> ParseFooterStatistics(std::string_view footer) {
  FooterStatistics statistics;
  ThriftReader in(footer);
  in.Struct([&](int tag) {
    if (tag == Tag(4, kList)) {
      in.List([&](auto) { ReadRowGroup(in, statistics.row_groups.emplace_back()); });
    } else if (tag == Tag(7, kList)) {
      in.List([&](auto) { ReadColumnOrder(in, statistics.orders.emplace_back()); });
    } else {
      return false;
    }
    return true;
  });
  if (!in.ok()) return Invalid("the footer is damaged");
  return statistics;
}

bool PageHasChecksum(std::string_view prefix) {
  bool found = false;
  ThriftReader(prefix).Struct([&](int tag) {
    found |= tag == Tag(4, kInt32);
    return false;
  });
  return found;
}

}  // namespace lakecurve::internal
