// Three levels of categories above an article. First run  :param article => 'Apple pie'
MATCH path = (:SubdagArticle {title: $article})-[:IN_CATEGORY]->()-[:SUBCATEGORY_OF*0..2]->()
RETURN path
