// Lucene's score is not used, since it depends on what else is loaded.
CALL db.index.fulltext.queryNodes('subdag_terms', $query) YIELD node
WITH collect(node) AS nodes
RETURN size(nodes) AS total, COLLECT {
  UNWIND nodes AS node
  WITH node ORDER BY coalesce(node.views, 0) DESC, node.title LIMIT $limit
  RETURN [node.title, node.views, node.disambiguation IS NOT NULL]
} AS best
