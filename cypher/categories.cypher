UNWIND $ids AS id
MATCH (category) WHERE id(category) = id
RETURN collect([
  id, category.title, category.name, category.share,
  [(category)-[:SUBCATEGORY_OF]->(parent:SubdagCategory) | id(parent)]
]) AS categories
