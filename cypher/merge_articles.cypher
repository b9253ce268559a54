UNWIND $rows AS row
MERGE (article:SubdagArticle {title: row.title})
ON MATCH SET article += {views: null, description: null, text: null, wikitext: null, disambiguation: null,
                         redirects: null}
SET article += row
RETURN collect(id(article)) AS ids
