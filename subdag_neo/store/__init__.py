"""Everything that talks to Neo4j."""

from subdag_neo.store.store import Store, opened

__all__ = ["Store", "opened"]
