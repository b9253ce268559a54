MATCH (category:SubdagCategory)
WHERE NOT (category)-[:SUBCATEGORY_OF]->()
RETURN collect([category.title, category.name, category.share]) AS categories
