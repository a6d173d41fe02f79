// Copies of the nodes of a Parquet schema, which cannot be changed or given another parent.

#ifndef LAKECURVE_SRC_PARQUET_LEAF_NODES_H_
#define LAKECURVE_SRC_PARQUET_LEAF_NODES_H_

#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "parquet/schema.h"

namespace lakecurve::internal {

// What a copy may have that its original has not.
struct NodeFacts {
  std::string name;
  ::parquet::Repetition::type repetition;
  std::shared_ptr<const ::parquet::LogicalType> logical_type;
};

using NodeEdit = absl::FunctionRef<void(const ::parquet::schema::Node& original, NodeFacts& copy)>;

// Calls `edit` for the node and for each below it.
::parquet::schema::NodePtr CopyNode(const ::parquet::schema::Node& node, NodeEdit edit);
::parquet::schema::NodePtr CopyNode(const ::parquet::schema::Node& node);

std::shared_ptr<::parquet::SchemaDescriptor> CopySchema(const ::parquet::SchemaDescriptor& schema,
                                                        NodeEdit edit);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_LEAF_NODES_H_
