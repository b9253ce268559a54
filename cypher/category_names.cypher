UNWIND $titles AS title
MATCH (category:SubdagCategory {title: title})
RETURN collect([title, category.name]) AS pairs
