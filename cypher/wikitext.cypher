MATCH (article:SubdagArticle {title: $title})
RETURN article.wikitext AS wikitext
