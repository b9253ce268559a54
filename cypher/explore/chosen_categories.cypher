// The categories that the latest `infer` chose, with the edges between them.
MATCH (category:SubdagCategory)
WHERE category.subdag_parents IS NOT NULL
RETURN category.title AS category, category.marginal AS marginal, category.subdag_parents AS parents
ORDER BY marginal DESC
