// A node with a user's relationship, label or property stays, with its title and what it was.
UNWIND $nodes AS id
MATCH (node) WHERE id(node) = id
WITH node, [label IN labels(node) WHERE label IN keys($ours)][0] AS label
WITH node, label,
     size(labels(node)) > 1 OR EXISTS { (node)--() }
       OR any(key IN keys(node) WHERE key <> 'title' AND NOT key IN $ours[label]) AS keep
WITH collect([node, label, keep]) AS nodes
FOREACH (kept IN [row IN nodes WHERE row[2]] |
  FOREACH (node IN [kept[0]] |
    FOREACH (key IN $ours[kept[1]] | REMOVE node[key])
    REMOVE node:$(kept[1])
    SET node:SubdagKept, node.subdag_was = kept[1]))
FOREACH (node IN [row IN nodes WHERE NOT row[2] | row[0]] | DELETE node)
RETURN size([row IN nodes WHERE row[2]]) AS kept
