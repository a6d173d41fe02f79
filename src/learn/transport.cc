#include "learn/transport.h"

#include "base/bytes.h"
#include "base/status.h"
#include "column/value.h"

namespace lakecurve::internal::learn {

std::string SerializeQueries(const QueryBoxes& queries) {
  ByteWriter out;
  for (const auto* columns : {&queries.lower, &queries.upper, &queries.is_null}) {
    out.Varint(columns->size());
    for (const Column& column : *columns) {
      WriteType(column.type(), out);
      out.Varint(column.size());
      for (const Value& value : ValuesOf(column.view())) WriteValue(column.type(), value, out);
    }
  }
  out.Varint(queries.ends.size());
  for (const uint32_t end : queries.ends) out.Varint(end);
  out.Varint(queries.weights.size());
  for (const double weight : queries.weights) out.Double(weight);
  return out.bytes();
}

absl::StatusOr<QueryBoxes> ParseQueries(std::string_view bytes) {
  ByteReader in(bytes);
  QueryBoxes queries;
  for (auto* columns : {&queries.lower, &queries.upper, &queries.is_null}) {
    columns->resize(in.Count(2));
    for (Column& column : *columns) {
      column = Column(ReadType(in));
      for (size_t rows = in.Count(1); rows > 0 && in.ok(); --rows) {
        const Value value = ReadValue(column.type(), in);
        if (in.ok()) AppendValue(value, column);
      }
    }
  }
  queries.ends.resize(in.Count(1));
  for (uint32_t& end : queries.ends) end = in.Varint(UINT32_MAX);
  queries.weights.resize(in.Count(sizeof(double)));
  for (double& weight : queries.weights) weight = in.Double();
  LAKECURVE_RETURN_IF_ERROR(in.Finish());
  return queries;
}

}  // namespace lakecurve::internal::learn
