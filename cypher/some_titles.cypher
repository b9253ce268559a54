MATCH (article:SubdagArticle) WHERE article.disambiguation IS NULL
WITH article LIMIT $limit
RETURN collect(article.title) AS titles
