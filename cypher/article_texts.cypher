UNWIND $titles AS title
MATCH (article:SubdagArticle {title: title})
RETURN collect([title, left(coalesce(article.text, ''), $opening)]) AS pairs
