#include "parquet/leaf/nodes.h"

namespace lakecurve::internal {

namespace pq = ::parquet;
using pq::schema::GroupNode;
using pq::schema::Node;
using pq::schema::NodePtr;
using pq::schema::PrimitiveNode;

NodePtr CopyNode(const Node& node, NodeEdit edit) {
  NodeFacts copy{node.name(), node.repetition(), node.logical_type()};
  edit(node, copy);
  if (node.is_primitive()) {
    const auto& leaf = static_cast<const PrimitiveNode&>(node);
    return PrimitiveNode::Make(copy.name, copy.repetition, copy.logical_type, leaf.physical_type(),
                               leaf.type_length(), node.field_id());
  }
  const auto& group = static_cast<const GroupNode&>(node);
  pq::schema::NodeVector children;
  for (int i = 0; i < group.field_count(); ++i) children.push_back(CopyNode(*group.field(i), edit));
  // MAP_KEY_VALUE has no logical type of its own, and would come back as MAP.
  if (copy.logical_type->is_none() || node.converted_type() == pq::ConvertedType::MAP_KEY_VALUE) {
    return GroupNode::Make(copy.name, copy.repetition, children, node.converted_type(),
                           node.field_id());
  }
  return GroupNode::Make(copy.name, copy.repetition, children, copy.logical_type, node.field_id());
}

NodePtr CopyNode(const Node& node) {
  return CopyNode(node, [](const Node& /*original*/, NodeFacts& /*copy*/) {});
}

std::shared_ptr<pq::SchemaDescriptor> CopySchema(const pq::SchemaDescriptor& schema,
                                                 NodeEdit edit) {
  auto copy = std::make_shared<pq::SchemaDescriptor>();
  copy->Init(CopyNode(*schema.group_node(), edit));
  return copy;
}

}  // namespace lakecurve::internal
