// A query makes an article's score its prominence. Where the limit cuts, Lucene breaks ties by its own
// order, so the lowest prominence is dropped whole.
// Sorting comes before collecting: Neo4j would charge the whole list to every row that it sorts.
UNWIND range(0, size($searches) - 1) AS number
WITH number, $searches[number] AS search
CALL (search) {
  CALL db.index.fulltext.queryNodes('subdag_terms', search.query, {limit: search.most}) YIELD node, score
  WITH node, score ORDER BY coalesce(node.views, 0) DESC, node.title
  RETURN collect([node, score]) AS found, count(*) AS total, min(score) AS lowest
}
WITH number, total, [hit IN found WHERE total < search.most OR hit[1] > lowest | hit[0]][..search.limit] AS best
RETURN number, total, [node IN best | [node.title, node.views, node.disambiguation IS NOT NULL]] AS best
