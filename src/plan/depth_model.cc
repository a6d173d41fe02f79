#include "plan/depth_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lakecurve::internal {

DepthModel::DepthModel(const Statistics& statistics, std::vector<size_t> partition,
                       const KeySpec& key)
    : partition_(std::move(partition)) {
  const Statistics own = statistics.Select(partition_);
  const bool has_weights = key.columns.size() == own.fields().size();
  for (size_t c = 0; c < own.fields().size(); ++c) {
    // A linear order cuts its later columns only where the earlier ones allow no more cuts.
    const double weight = key.order == Order::kLinear ? std::pow(1e-6, c)
                          : has_weights               ? key.columns[c].weight
                                                      : 1;
    axes_.push_back({weight, MostSlabs(own, c)});
    bands_.push_back(MeasureBands(own, c));
  }
}

DepthModel::Depths DepthModel::Now(std::span<const size_t> files) const {
  Depths depths(axes_.size());
  for (size_t c = 0; c < depths.size(); ++c) {
    for (const size_t file : files) depths[c] += BandOf(file, c).high - BandOf(file, c).low;
  }
  return depths;
}

DepthModel::Depths DepthModel::Ideal(std::span<const size_t> files, double file_count) const {
  std::vector<GridAxis> axes = axes_;
  std::vector<double> reaches(axes.size());
  for (size_t c = 0; c < axes.size(); ++c) {
    reaches[c] = Reach(files, c);
    axes[c].most_slabs = reaches[c] > 0 ? axes[c].most_slabs * reaches[c] : 1;
  }
  Depths depths = IdealDepths(axes, file_count);
  for (size_t c = 0; c < axes.size(); ++c) depths[c] *= reaches[c];
  return depths;
}

double DepthModel::Mean(const Depths& depths) const {
  double sum = 0;
  double total_weight = 0;
  for (size_t c = 0; c < depths.size(); ++c) {
    sum += axes_[c].weight * depths[c];
    total_weight += axes_[c].weight;
  }
  return sum / total_weight;
}

const Band& DepthModel::BandOf(size_t file, size_t column) const {
  return bands_[column][std::ranges::lower_bound(partition_, file) - partition_.begin()];
}

double DepthModel::Reach(std::span<const size_t> files, size_t column) const {
  std::vector<Band> bands;
  bands.reserve(files.size());
  for (const size_t file : files) bands.push_back(BandOf(file, column));
  std::ranges::sort(bands, {}, &Band::low);
  double reach = 0;
  for (double end = 0; const auto [low, high] : bands) {
    reach += std::max(high - std::max(low, end), 0.0);
    end = std::max(end, high);
  }
  return reach;
}

}  // namespace lakecurve::internal
