# Neo4j, and the command on top of it. See docs/own-neo4j.md.
name: subdag-neo

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      # The image reads every other NEO4J_ variable as a setting, with _ for a dot and __ for an underscore.
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set it to a password of at least 8 characters, with no slash.}
      NEO4J_server_memory_heap_max__size: ${SUBDAG_NEO_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${SUBDAG_NEO_PAGE_CACHE:-1g}
      # Nothing reports to a third party, and Browser may load nothing from one.
      # For a 2026 image, also set NEO4J_dbms_fleet__manager_enabled and NEO4J_server_fleet__discovery_enabled
      # to "false" before its first start: the second broadcasts on the local network. 5.26 refuses both names.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';
        font-src 'self'; base-uri 'none'; object-src 'none'; frame-ancestors 'none';
        connect-src 'self' ws://127.0.0.1:7687 http://127.0.0.1:7687
      NEO4J_server_default__advertised__address: 127.0.0.1
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      # A query, since the port opens even where the database has not started.
      test: NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell --username neo4j "RETURN 1"
      interval: 15s
      timeout: 15s
      start_period: 60s
      retries: 5

  subdag-neo:
    profiles: [command]  # for `run`; `up` leaves it alone
    build:
      context: ..
      dockerfile: docker/Dockerfile
    depends_on:
      neo4j:
        condition: service_healthy
    # Sharing the server's network makes the links that the command prints work on the host too.
    network_mode: service:neo4j
    environment:
      NEO4J_URI: bolt://127.0.0.1:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    volumes:
      - home:/home/subdag
      - type: bind
        source: ${SUBDAG_NEO_FILES:-.}
        target: /files
        read_only: true

  editor:
    profiles: [editor]
    build:
      context: ..
      dockerfile: docker/Dockerfile
    depends_on:
      neo4j:
        condition: service_healthy
    # A container is reached from outside its own loopback, so the editor runs as a shared site.
    command: serve --host 0.0.0.0 --port 8474
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    ports:
      - 127.0.0.1:8474:8474
    volumes:
      - home:/home/subdag

volumes:
  neo4j:
  home:  # drafts, downloads, trained models and compiled kernels
