// Draw one saved result. First run  :param page => 'Apple'
MATCH path = (:SubdagResult {title: $page})-[:HAS_HEADING|HAS_ENTRY*0..]->()
RETURN path
