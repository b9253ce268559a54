MERGE (graph:SubdagGraph {title: 'graph'})
ON CREATE SET graph.links_marked = true
SET graph.format = $format, graph.id = $id, graph.complete = false
REMOVE graph.marked, graph.views_staged
