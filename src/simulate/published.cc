#include "simulate/published.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <string_view>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "column/value.h"
#include "simulate/numpy_random.h"
#include "simulate/report.h"

namespace lakecurve::internal {
namespace {

constexpr uint32_t kGridSide = 1 << kGridBits;

Table GridTable(NumpyRandom& random) {
  constexpr size_t kUniformRows = 700'000;
  constexpr size_t kRowsInSpot = 50'000;
  constexpr uint32_t kMargin = 100;
  constexpr double kSpread = 40;

  std::array<std::vector<int32_t>, 2> axes;
  std::array<std::array<double, 2>, 6> centres;
  for (auto& axis : axes) axis.reserve(kUniformRows + centres.size() * kRowsInSpot);
  for (size_t i = 0; i < kUniformRows; ++i) {
    for (auto& axis : axes) axis.push_back(random.Below(kGridSide));
  }
  for (auto& centre : centres) {
    for (double& position : centre) position = kMargin + random.Below(kGridSide - 2 * kMargin);
  }
  for (const auto& centre : centres) {
    for (size_t i = 0; i < 2 * kRowsInSpot; ++i) {
      const double position = centre[i % 2] + kSpread * random.Normal();
      axes[i % 2].push_back(static_cast<int32_t>(std::clamp(position, 0.0, kGridSide - 1.0)));
    }
  }
  Table table{.fields = {{"x", Type::kInt32}, {"y", Type::kInt32}}};
  for (const auto& axis : axes) table.columns.push_back(Column::CopyOf(ColumnView::Of(axis)));
  return table;
}

struct BoxShape {
  const char* name;
  std::array<uint32_t, 2> widths;
};

absl::StatusOr<Workload> BoxWorkload(const BoxShape& shape, std::span<const Field> fields,
                                     NumpyRandom& random) {
  std::vector<std::vector<Predicate>> boxes(2000);
  for (size_t axis = 0; axis < 2; ++axis) {
    const uint32_t width = shape.widths[axis];
    for (std::vector<Predicate>& box : boxes) {
      const int64_t low = random.Below(kGridSide - width + 1);
      box.push_back(Predicate::Between(fields[axis].name, Literal::Integer(low),
                                       Literal::Integer(low + width - 1)));
    }
  }
  Workload workload{.name = shape.name};
  for (const std::vector<Predicate>& box : boxes) {
    LAKECURVE_ASSIGN_OR_RETURN(workload.filters.emplace_back(),
                               Filter::Bind(Predicate::And(box), fields));
  }
  return workload;
}

// A nation's first nine characters and a digit, such as "UNITED KI1".
std::vector<std::string> SsbCities() {
  std::vector<std::string> cities;
  for (const char* nation :
       {"ALGERIA",   "ARGENTINA",    "BRAZIL",         "CANADA",        "CHINA",
        "EGYPT",     "ETHIOPIA",     "FRANCE",         "GERMANY",       "INDIA",
        "INDONESIA", "IRAN",         "IRAQ",           "JAPAN",         "JORDAN",
        "KENYA",     "MOROCCO",      "MOZAMBIQUE",     "PERU",          "ROMANIA",
        "RUSSIA",    "SAUDI ARABIA", "UNITED KINGDOM", "UNITED STATES", "VIETNAM"}) {
    for (int digit = 0; digit < 10; ++digit) {
      cities.push_back(absl::StrFormat("%-9.9s%d", nation, digit));
    }
  }
  return cities;
}

// A manufacturer, a category and a number, such as "MFGR#2221".
std::vector<std::string> SsbBrands() {
  std::vector<std::string> brands;
  for (int category = 0; category < 25; ++category) {
    for (int number = 1; number <= 40; ++number) {
      brands.push_back(Cat("MFGR#", category / 5 + 1, category % 5 + 1, number));
    }
  }
  return brands;
}

// Adds a column whose rows are drawn evenly from `values`, and its workload.
absl::Status AddSsbColumn(const std::string& name, const std::vector<std::string>& values,
                          size_t row_count, NumpyRandom& random, Experiment& experiment) {
  std::vector<uint32_t> codes(row_count);
  for (uint32_t& code : codes) code = random.Below(values.size());
  const std::vector<std::string_view> views(values.begin(), values.end());
  experiment.table.fields.push_back({name, Type::kString});
  experiment.table.columns.push_back(Column::CopyOf(ColumnView::Of(views).Select(codes)));
  experiment.published_key.columns.push_back({name});

  Workload& workload = experiment.workloads.emplace_back(Workload{.name = name});
  for (const std::string& value : values) {
    const Predicate equal = Predicate::Compare(name, Comparison::kEqual, Literal::String(value));
    LAKECURVE_ASSIGN_OR_RETURN(workload.filters.emplace_back(),
                               Filter::Bind(equal, experiment.table.fields));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Experiment> GridExperiment(uint64_t seed) {
  NumpyRandom random(seed);
  Experiment experiment{
      .table = GridTable(random),
      .published_key = {.columns = {{"x"}, {"y"}}, .scale = Scale::kRaw, .bits = kGridBits},
      .file_count = 64};
  for (const BoxShape& shape : {BoxShape{"box5", {51, 51}}, BoxShape{"box20", {204, 204}},
                                BoxShape{"x5", {51, kGridSide}}, BoxShape{"y5", {kGridSide, 51}}}) {
    LAKECURVE_ASSIGN_OR_RETURN(experiment.workloads.emplace_back(),
                               BoxWorkload(shape, experiment.table.fields, random));
  }
  return experiment;
}

absl::StatusOr<Experiment> SsbExperiment(size_t row_count, uint64_t seed) {
  NumpyRandom random(seed);
  Experiment experiment{.file_count = 1000};
  LAKECURVE_RETURN_IF_ERROR(AddSsbColumn("s_city", SsbCities(), row_count, random, experiment));
  LAKECURVE_RETURN_IF_ERROR(AddSsbColumn("c_city", SsbCities(), row_count, random, experiment));
  LAKECURVE_RETURN_IF_ERROR(AddSsbColumn("p_brand", SsbBrands(), row_count, random, experiment));
  return experiment;
}

absl::StatusOr<std::vector<LayoutReport>> RunExperiment(const Experiment& experiment,
                                                        const ProgressCallback& progress) {
  struct Variant {
    const char* name;
    Order order;
    bool published;
  };
  std::vector<Variant> variants = {{"linear", Order::kLinear, true},
                                   {"zorder", Order::kZOrder, true},
                                   {"hilbert", Order::kHilbert, true},
                                   {"hilbert-optimized", Order::kHilbert, false}};
  if (HasTiles()) variants.push_back({"tiles", Order::kTiles, false});

  std::vector<LayoutReport> reports;
  for (const Variant& variant : variants) {
    if (progress) {
      LAKECURVE_RETURN_IF_ERROR(progress({"simulating", reports.size(), variants.size()}));
    }
    KeySpec spec = variant.published ? experiment.published_key
                                     : KeySpec{.columns = experiment.published_key.columns};
    spec.order = variant.order;
    CutOptions cuts{.file_count = experiment.file_count};
    if (variant.published) cuts.size_tolerance = 0;
    LAKECURVE_ASSIGN_OR_RETURN(LayoutStatistics statistics,
                               SummarizeClustered(experiment.table, spec, cuts));
    LAKECURVE_ASSIGN_OR_RETURN(
        reports.emplace_back(),
        ReportLayout(variant.name, std::move(statistics), experiment.table, experiment.workloads));
  }
  return reports;
}

double MeanFileArea(const Statistics& files) {
  std::vector<double> areas(files.container_count(), 1);
  for (size_t axis = 0; axis < 2; ++axis) {
    const std::vector<Value> min = ValuesOf(files.min(axis).view());
    const std::vector<Value> max = ValuesOf(files.max(axis).view());
    for (size_t i = 0; i < areas.size(); ++i) {
      areas[i] *= (max[i].ordinal - min[i].ordinal + 1.0) / kGridSide;
    }
  }
  double total = 0;
  for (const double area : areas) total += area;
  return total / areas.size();
}

CurveSteps MeasureSteps(Curve curve, int bits) {
  const auto decode = curve == Curve::kHilbert ? DecodeHilbert2D : DecodeZOrder2D;
  const auto distance = [](uint32_t a, uint32_t b) { return a > b ? a - b : b - a; };
  const uint64_t last_key = (uint64_t{1} << 2 * bits) - 1;
  CurveSteps steps;
  Point2D from = decode(0, bits);
  for (uint64_t key = 1; key <= last_key; ++key) {
    const Point2D to = decode(key, bits);
    const uint32_t length = distance(from.x, to.x) + distance(from.y, to.y);
    steps.longest = std::max(steps.longest, length);
    steps.jump_share += length > 1 ? 1 : 0;
    from = to;
  }
  steps.jump_share /= last_key;
  return steps;
}

}  // namespace lakecurve::internal
