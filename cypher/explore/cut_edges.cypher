// The edges that were cut to break cycles.
MATCH (child:SubdagCategory)-[:CUT_SUBCATEGORY_OF]->(parent:SubdagCategory)
RETURN child.title AS child, parent.title AS parent
ORDER BY child, parent LIMIT 500
