MATCH (graph:SubdagGraph)
SET graph.views_staged = $staged, graph.info = $info
