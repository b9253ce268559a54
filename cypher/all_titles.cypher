MATCH (article:SubdagArticle)
WHERE article.disambiguation IS NULL
RETURN collect(article.title) AS titles
