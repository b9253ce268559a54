"""Readers that turn dumps, tables and wiki APIs into a `Graph`. Nothing here knows about Neo4j."""
