UNWIND $titles AS title
MATCH (article:SubdagArticle {title: title})
DETACH DELETE article
