MATCH (article:SubdagArticle)
WHERE article.disambiguation
RETURN collect(article.title) AS titles
