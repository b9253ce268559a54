// Writing to the node takes its lock, and only what is read after that is current.
MATCH (graph:SubdagGraph)
SET graph.locked = true
RETURN graph.id AS id
