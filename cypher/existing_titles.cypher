UNWIND $titles AS title
MATCH (:SubdagArticle {title: title})
RETURN collect(title) AS titles
