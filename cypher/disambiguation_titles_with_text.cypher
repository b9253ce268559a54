MATCH (article:SubdagArticle)
WHERE article.disambiguation AND article.wikitext IS NOT NULL
RETURN collect(article.title) AS titles
