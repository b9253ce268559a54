// For each name: the articles that have it as a redirect or display name, and those that have it in any case.
UNWIND $queries AS query
CALL db.index.fulltext.queryNodes('subdag_terms', query[1]) YIELD node
WITH query[0] AS name, node, [node.title, node.name] + coalesce(node.redirects, []) AS names
WHERE any(known IN names WHERE toLower(known) = toLower(name))
WITH name, collect(CASE WHEN name IN names THEN node.title END) AS exact, collect(node.title) AS any_case
RETURN collect([name, exact, any_case]) AS found
