UNWIND $ids AS id
MATCH (article) WHERE id(article) = id AND article.next_views IS NOT NULL
SET article.views = article.next_views
REMOVE article.next_views
