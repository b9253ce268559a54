UNWIND $titles AS title
MATCH (category:SubdagCategory {title: title})
RETURN collect([title, id(category)]) AS ids
