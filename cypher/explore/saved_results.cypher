// Every saved result.
MATCH (result:SubdagResult)
RETURN result.title AS page, result.articles AS articles, result.headings AS headings, result.saved AS saved
ORDER BY page
