// The page whose marginals the categories have, if any.
MATCH (graph:SubdagGraph)
MATCH (category:SubdagCategory {title: head(graph.marked)})
RETURN category.marginal_of AS page
