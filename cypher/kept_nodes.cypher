MATCH (node:SubdagKept {subdag_was: $label})
RETURN id(node) AS id, node.title AS title
