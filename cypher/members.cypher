UNWIND $titles AS title
MATCH (category:SubdagCategory {title: title})
RETURN collect([
  title,
  [
    (category)<-[:IN_CATEGORY]-(article:SubdagArticle)
    WHERE article.disambiguation IS NULL AND (NOT $with_text OR article.text IS NOT NULL)
    | article.title
  ]
]) AS pairs
