MATCH (category:SubdagCategory)
WHERE NOT (category)-[:SUBCATEGORY_OF]->(:SubdagCategory)
RETURN collect([category.title, category.name, category.share]) AS categories
