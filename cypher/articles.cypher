// One long list: rows cost more than the work does.
UNWIND $titles AS title
MATCH (article:SubdagArticle {title: title})
RETURN collect([
  title, article.views, article.name, coalesce(article.description, ''),
  left(coalesce(article.text, ''), $opening), article.disambiguation IS NOT NULL,
  [(article)-[:IN_CATEGORY]->(category:SubdagCategory) | id(category)]
]) AS articles
