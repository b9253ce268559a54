UNWIND $queries AS query
CALL db.index.fulltext.queryNodes('subdag_terms', query[1]) YIELD node
WHERE query[0] IN node.redirects OR query[0] = node.name
WITH query[0] AS name, collect(node.title) AS titles
WHERE size(titles) = 1
RETURN collect([name, titles[0]]) AS pairs
