"""Real Neo4j servers that stand for a user's own."""

import os
import secrets
from contextlib import contextmanager
from pathlib import Path

from subdag_neo.store.jars import VERSION
from subdag_neo.store.server import Server


def docker_answers():
    if not (os.environ.get("DOCKER_HOST") or Path("/var/run/docker.sock").exists()):
        return False
    import docker

    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def in_docker():
    from testcontainers.neo4j import Neo4jContainer

    password = secrets.token_hex(8)
    container = Neo4jContainer(f"neo4j:{VERSION}", password=password)
    with container.with_env("NEO4J_dbms_usage__report_enabled", "false"):
        yield {"uri": container.get_connection_url(), "password": password}


@contextmanager
def on_this_computer(folder):
    password = secrets.token_hex(8)
    (folder / "password").write_text(password)
    server = Server(folder / "home")
    server.create(folder / "password")
    try:
        yield {"uri": server.start().uri, "password": password}
    finally:
        server.stop(gently=False)
