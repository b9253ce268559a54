// How each article of a result reaches its heading in the real graph. First run  :param page => 'Apple'
MATCH (:SubdagResult {title: $page})-[:HAS_HEADING*]->(heading)-[:HAS_ENTRY]->(entry)
MATCH (article:SubdagArticle {title: entry.article}), (category:SubdagCategory {title: heading.category})
MATCH path = shortestPath((article)-[:IN_CATEGORY|SUBCATEGORY_OF*]->(category))
RETURN path
