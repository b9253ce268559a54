CALL db.index.fulltext.queryNodes('subdag_terms', $query, {limit: 2000}) YIELD node
RETURN collect(coalesce(node.name, node.title)) AS titles
