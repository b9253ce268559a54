// The property tells our relationships from those that a user makes.
UNWIND range(0, size($children) - 1) AS row
MATCH (child) WHERE id(child) = $children[row]
MATCH (parent) WHERE id(parent) = $parents[row]
CREATE (child)-[:$($type) {subdag: true}]->(parent)
