MATCH (category:SubdagCategory)
RETURN collect(category.title) AS titles
