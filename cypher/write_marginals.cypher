// The properties describe the latest result only. The graph's node lists the categories that have them.
MATCH (graph:SubdagGraph)
CALL (graph) {
  UNWIND coalesce(graph.marked, []) AS title
  MATCH (category:SubdagCategory {title: title})
  REMOVE category.marginal, category.subdag_parents
}
SET graph.marked = [row IN $categories | row[0]]
WITH graph
UNWIND $categories AS row
MATCH (category:SubdagCategory {title: row[0]})
SET category.marginal = row[1], category.subdag_parents = row[2]
