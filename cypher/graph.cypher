MATCH (graph:SubdagGraph)
RETURN graph.format AS format, graph.id AS id, graph.complete AS complete, graph.info AS info,
       graph.links_marked AS links_marked, graph.views_staged AS views_staged
