MATCH (node:$($label))
RETURN collect(id(node)) AS ids
