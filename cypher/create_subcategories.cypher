// The property tells ours from a user's. A type given as a parameter would be slower.
UNWIND range(0, size($children) - 1) AS row
MATCH (child) WHERE id(child) = $children[row]
MATCH (parent) WHERE id(parent) = $parents[row]
CREATE (child)-[:SUBCATEGORY_OF {subdag: true}]->(parent)
