UNWIND $titles AS title
MATCH (category:SubdagCategory {title: title})
RETURN collect([title, [(category)<-[:SUBCATEGORY_OF]-(child:SubdagCategory) | child.title]]) AS pairs
