UNWIND $titles AS title
MATCH (article:SubdagArticle {title: title})
RETURN collect(id(article)) AS ids
