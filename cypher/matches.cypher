UNWIND $titles AS title
MATCH (article:SubdagArticle {title: title})
WITH article ORDER BY coalesce(article.views, 0) DESC, article.title
RETURN collect([article.title, article.views, article.disambiguation IS NOT NULL]) AS matches
