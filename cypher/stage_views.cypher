UNWIND range(0, size($ids) - 1) AS row
MATCH (article) WHERE id(article) = $ids[row]
SET article.next_views = CASE WHEN article.views = $views[row] THEN null ELSE $views[row] END
