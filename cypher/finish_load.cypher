MATCH (graph:SubdagGraph)
SET graph.info = $info, graph.links_marked = $links_marked, graph.complete = true
