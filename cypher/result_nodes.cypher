UNWIND $pages AS page
MATCH (result:SubdagResult {title: page})
MATCH (result)-[:HAS_HEADING|HAS_ENTRY*0.. {subdag: true}]->(node)
WITH DISTINCT result, node
RETURN collect(id(node)) AS nodes, max(result.format) AS format
