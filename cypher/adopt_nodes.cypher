UNWIND $ids AS id
MATCH (node) WHERE id(node) = id
REMOVE node:SubdagKept, node.subdag_was
SET node:$($label)
