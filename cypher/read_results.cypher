UNWIND $pages AS page
MATCH (result:SubdagResult {title: page})
RETURN result {.title, .format, .json, .saved, .articles, .headings} AS properties
