// Z-order and Hilbert keys from coordinates.

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/cpu.h"
#include "base/random.h"
#include "curve_baselines.h"
#include "harness.h"
#include "lakecurve/curve/batch.h"

namespace lakecurve::bench {
namespace {

constexpr size_t kCachedRows = 4096;
constexpr size_t kStreamedRows = 16 << 20;

// Random coordinates, and room for our keys and for a baseline's.
template <typename Coordinate = uint32_t, typename KeyUnit = uint64_t>
struct Data {
  Data(size_t column_count, int bits, size_t row_count)
      : values(column_count * row_count, Memory()),
        ours(row_count * (sizeof(KeyUnit) == 1 ? CurveKeyBytes(column_count, bits) : 1), Memory()),
        theirs(ours.size(), Memory()) {
    internal::Random random(1);
    for (Coordinate& value : values) value = static_cast<Coordinate>(random.Next() >> (64 - bits));
    for (size_t i = 0; i < column_count; ++i) columns.push_back(&values[i * row_count]);
  }

  std::pmr::vector<Coordinate> values;
  std::pmr::vector<KeyUnit> ours;
  std::pmr::vector<KeyUnit> theirs;
  std::vector<Coordinate*> columns;
};

template <size_t kColumns, typename Method>
[[gnu::always_inline]] inline void ApplyToRows(const Method& method,
                                               const uint32_t* __restrict values, size_t row_count,
                                               uint64_t* __restrict keys) {
  for (size_t row = 0; row < row_count; ++row) {
    Point<kColumns> point;
    for (size_t i = 0; i < kColumns; ++i) point[i] = values[i * row_count + row];
    keys[row] = method(point);
  }
}

// Reads every column and writes eight bytes a row: the least that any method must do.
struct Copy {
  template <size_t kColumns>
  uint64_t operator()(const Point<kColumns>& point) const {
    uint32_t sum = 0;
    for (const uint32_t coordinate : point) sum += coordinate;
    return sum;
  }
};

template <Curve kCurve, int kBits>
struct OurPoint {
  uint64_t operator()(const Point<2>& point) const {
    return kCurve == Curve::kZOrder ? ZOrder2D(point[0], point[1], kBits)
                                    : Hilbert2D(point[0], point[1], kBits);
  }
  uint64_t operator()(const Point<3>& point) const {
    return *EncodePoint(kCurve, std::array<uint64_t, 3>{point[0], point[1], point[2]}, kBits);
  }
};

// Keeps the compiler from vectorising a method.
template <typename Method>
struct OneByOne : Method {
  [[gnu::always_inline]] uint64_t operator()(const auto& point) const {
    asm volatile("");
    return Method::operator()(point);
  }
};

bool HasPdep() { return internal::ActiveCpuTarget() >= internal::CpuTarget::kAvx2; }

// Builds a case for one curve and shape, with 32-bit coordinates and 64-bit keys.
template <size_t kColumns, int kBits>
class Shape {
 public:
  static Case ZOrder(size_t row_count) {
    Shape shape(Curve::kZOrder, row_count);
    shape.Against<MagicBits<kColumns, kBits>>("magic bits");
#if defined(__x86_64__)
    if (HasPdep()) shape.Against<Pdep<kColumns, kBits>>("pdep");
#endif
    shape.case_.references.push_back(shape.Contend<Copy>("copy"));
    return shape.case_;
  }

  static Case Hilbert(size_t row_count) {
    Shape shape(Curve::kHilbert, row_count);
    if constexpr (kColumns == 2) {
      shape.Against<PrefixScan<kBits>>("prefix scan");
      shape.case_.baselines.push_back(shape.ContendByTable<4>("multi-level table"));
    } else {
      shape.Against<LevelByLevel<kColumns, kBits>>("state table");
      constexpr int kLevels = kBits % 3 == 0 && kColumns == 3 ? 3 : kColumns <= 4 ? 2 : 1;
      shape.case_.references.push_back(shape.ContendByTable<kLevels>("interleave, then table"));
    }
    return shape.case_;
  }

  // The one-point calls, beside the best method kept to one point at a time.
  template <Curve kCurve>
  static Case Points(size_t row_count) {
    Shape shape(kCurve, row_count);
    shape.template AgainstBest<kCurve, OneByOne>();
    shape.case_.ours = shape.template Contend<OneByOne<OurPoint<kCurve, kBits>>>("ours").run;
    return shape.case_;
  }

  template <Curve kCurve>
  static Case Short(size_t row_count) {
    Shape shape(kCurve, row_count);
    shape.template AgainstBest<kCurve, std::type_identity_t>();
    return shape.case_;
  }

#if defined(__x86_64__)
  static Case ZOrderDecoding(size_t row_count) {
    Shape shape(Curve::kZOrder, row_count);
    shape.case_.ours();
    const auto data = shape.data_;
    const auto pext = [=]() __attribute__((target("bmi2"))) {
      const uint64_t* const keys = data->ours.data();
      uint32_t* const values = data->values.data();
      for (size_t row = 0; row < row_count; ++row) {
        for (size_t i = 0; i < kColumns; ++i) {
          values[i * row_count + row] =
              _pext_u64(keys[row], SpreadMask(kColumns, kBits, 1) << (kColumns - 1 - i));
        }
      }
    };
    return {.rows = row_count,
            .ours = [=] { Check(DecodeKeys(Curve::kZOrder, data->ours, kBits, data->columns)); },
            .baselines = {{"pext", pext}},
            .agree = [data, values = data->values] { return data->values == values; }};
  }
#endif

  template <Curve kCurve>
  static Case Streamed(size_t row_count) {
    Shape shape(kCurve, row_count);
    shape.case_.baselines.push_back(shape.Contend<Copy>("copy"));
    return shape.case_;
  }

 private:
  Shape(Curve curve, size_t row_count)
      : data_(std::make_shared<Data<>>(kColumns, kBits, row_count)), case_{.rows = row_count} {
    case_.ours = [curve, data = data_] {
      Check(EncodeKeys(curve, data->columns, kBits, data->ours));
    };
  }

  // Every method but the copy must give our keys.
  template <typename Method>
  Contender Contend(const char* name) const {
    Contender contender{name, OnSameTarget([data = data_, method = Method()] {
                          ApplyToRows<kColumns>(method, data->values.data(), data->theirs.size(),
                                                data->theirs.data());
                        })};
    case_.ours();
    contender.run();
    if (!std::is_same_v<Method, Copy> && data_->ours != data_->theirs) {
      Check(absl::InternalError(absl::StrCat(name, " gives other keys than ours")));
    }
    return contender;
  }

  template <int kLevels>
  Contender ContendByTable(const char* name) const {
#if defined(__x86_64__)
    if (HasPdep())
      return Contend<MultiLevel<kColumns, kBits, kLevels, Pdep<kColumns, kBits>>>(name);
#endif
    return Contend<MultiLevel<kColumns, kBits, kLevels, MagicBits<kColumns, kBits>>>(name);
  }

  template <Curve kCurve, template <typename> typename Wrapped>
  void AgainstBest() {
    const auto against = [&]<typename ZOrder>(ZOrder, const std::string& name) {
      if constexpr (kCurve == Curve::kZOrder) {
        Against<Wrapped<ZOrder>>(name.c_str());
      } else {
        Against<Wrapped<MultiLevel<kColumns, kBits, 6 - kColumns, ZOrder>>>(
            (name + ", then table").c_str());
      }
    };
#if defined(__x86_64__)
    if (HasPdep()) return against(Pdep<kColumns, kBits>(), "pdep");
#endif
    against(MagicBits<kColumns, kBits>(), "magic bits");
  }

  template <typename Method>
  void Against(const char* name) {
    case_.baselines.push_back(Contend<Method>(name));
  }

  std::shared_ptr<Data<>> data_;
  Case case_;
};

// For the forms that have no published rival, the baseline is our own scalar path.
Case AgainstScalar(const std::function<void()>& run) {
  const auto scalar = [run] {
    const internal::ScopedCpuTarget scope(internal::CpuTarget::kScalar);
    run();
  };
  return {.rows = kCachedRows, .ours = run, .baselines = {{"our scalar path", scalar}}};
}

template <typename Coordinate>
Case ByteKeys(Curve curve, size_t column_count, int bits) {
  auto data = std::make_shared<Data<Coordinate, uint8_t>>(column_count, bits, kCachedRows);
  return AgainstScalar([=] { Check(EncodeKeyBytes(curve, data->columns, bits, data->ours)); });
}

Case WideColumns(Curve curve, size_t column_count, int bits) {
  auto data = std::make_shared<Data<uint64_t>>(column_count, bits, kCachedRows);
  return AgainstScalar([=] { Check(EncodeKeys(curve, data->columns, bits, data->ours)); });
}

Case Decoding(Curve curve, size_t column_count, int bits) {
  auto data = std::make_shared<Data<>>(column_count, bits, kCachedRows);
  Check(EncodeKeys(curve, data->columns, bits, data->ours));
  return AgainstScalar([=] { Check(DecodeKeys(curve, data->ours, bits, data->columns)); });
}

void Add(const std::string& name, Case (*make)(size_t), size_t row_count = kCachedRows) {
  AddCase(name, [=] { return make(row_count); });
}

template <size_t kColumns, int kBits>
void AddShape() {
  using Cases = Shape<kColumns, kBits>;
  const std::string shape = absl::StrCat(kColumns, "x", kBits);
  Add("zorder/" + shape, Cases::ZOrder);
  Add("hilbert/" + shape, Cases::Hilbert);
  if constexpr (kColumns <= 4 && kColumns * kBits > 60) {
    Add("zorder/" + shape + "/16M", Cases::template Streamed<Curve::kZOrder>, kStreamedRows);
    Add("hilbert/" + shape + "/16M", Cases::template Streamed<Curve::kHilbert>, kStreamedRows);
  }
}

template <size_t kColumns, int kBits>
void AddSmallCalls() {
  using Cases = Shape<kColumns, kBits>;
  const std::string shape = absl::StrCat(kColumns, "x", kBits);
  Add("point/zorder/" + shape, Cases::template Points<Curve::kZOrder>);
  Add("point/hilbert/" + shape, Cases::template Points<Curve::kHilbert>);
  for (const size_t rows : {1, 8, 32}) {
    Add(absl::StrCat("short/zorder/", shape, "/", rows), Cases::template Short<Curve::kZOrder>,
        rows);
    Add(absl::StrCat("short/hilbert/", shape, "/", rows), Cases::template Short<Curve::kHilbert>,
        rows);
  }
#if defined(__x86_64__)
  if (HasPdep()) Add("zorder/" + shape + "/decode/pext", Cases::ZOrderDecoding);
#endif
}

bool AddCases() {
  AddSmallCalls<2, 32>();
  AddSmallCalls<3, 21>();
  AddShape<2, 16>();
  AddShape<2, 32>();
  AddShape<3, 10>();
  AddShape<3, 21>();
  AddShape<4, 16>();
  AddShape<5, 12>();
  AddShape<8, 8>();
  for (const size_t rows : {1000, 1024, 2048}) {
    Add(absl::StrCat("zorder/3x21/", rows), Shape<3, 21>::ZOrder, rows);
    Add(absl::StrCat("hilbert/3x21/", rows), Shape<3, 21>::Hilbert, rows);
  }
  for (const Curve curve : {Curve::kZOrder, Curve::kHilbert}) {
    const std::string name = curve == Curve::kZOrder ? "zorder/" : "hilbert/";
    AddCase(name + "3x21/decode", [=] { return Decoding(curve, 3, 21); });
    AddCase(name + "3x21/uint64", [=] { return WideColumns(curve, 3, 21); });
    AddCase(name + "3x64/bytes", [=] { return ByteKeys<uint64_t>(curve, 3, 64); });
    AddCase(name + "7x10/bytes", [=] { return ByteKeys<uint32_t>(curve, 7, 10); });
    AddCase(name + "16x16/bytes", [=] { return ByteKeys<uint32_t>(curve, 16, 16); });
  }
  return true;
}

const bool kAdded = AddCases();

}  // namespace
}  // namespace lakecurve::bench
