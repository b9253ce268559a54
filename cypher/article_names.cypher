UNWIND $ids AS id
MATCH (article) WHERE id(article) = id
RETURN collect(article.title) AS titles, collect(coalesce(article.redirects, [])) AS redirects
