// A few flat lists: rows and nested lists cost more than the traversal does.
UNWIND $ids AS id
MATCH (category:SubdagCategory) WHERE id(category) = id
WITH collect(category) AS categories, collect(id) AS ids, collect(category.title) AS titles,
     collect(coalesce(category.name, '')) AS names, collect(coalesce(category.share, NaN)) AS shares,
     collect(CASE WHEN category.unexplored IS NOT NULL THEN id END) AS unexplored
CALL (categories) {
  UNWIND categories AS category
  MATCH (category)-[:SUBCATEGORY_OF]->(parent)
  RETURN collect(id(category)) AS children, collect(id(parent)) AS parents
}
RETURN ids, titles, names, shares, unexplored, children, parents
