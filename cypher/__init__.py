"""Every Cypher query, a file each. `explore/` holds those to paste into Neo4j Browser."""
