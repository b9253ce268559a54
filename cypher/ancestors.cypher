// This ends only if it is planned as a pruning breadth-first search, which needs DISTINCT and no path.
UNWIND $ids AS id
MATCH (start) WHERE id(start) = id
MATCH (start)-[:SUBCATEGORY_OF*0..]->(category:SubdagCategory)
WITH DISTINCT category
RETURN collect(id(category)) AS ids
