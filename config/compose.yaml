# Index one folder and serve it at http://127.0.0.1:8765. The log shows the link with the access token.
#
#   DOCUMENTS=~/Documents docker compose --file config/compose.yaml up
#
# Give an absolute path: a relative one starts in config/. The user with id 1000 must be able to read the folder.
# `--profile cluster` also starts OpenSearch and Dask; docs/deployment.md has the settings that use them.

name: skmt

x-skmt: &skmt
  build: {context: .., dockerfile: config/Dockerfile}
  init: true
  restart: unless-stopped

services:
  skmt:
    <<: *skmt
    command: [skmt, serve, /documents, --host, 0.0.0.0, --port, "8765", --no-browser]
    ports: ["127.0.0.1:8765:8765"]
    networks: [default, cluster]
    stop_grace_period: 30s
    volumes:
      - collection:/collection
      - type: bind
        source: ${DOCUMENTS:?Set DOCUMENTS to the absolute path of the folder to index}
        target: /documents
        read_only: true
        # Docker would make an empty folder of a mistyped path.
        bind: {create_host_path: false}

  opensearch:
    profiles: [cluster]
    image: opensearchproject/opensearch:3.5.0
    restart: unless-stopped
    networks: [cluster]
    volumes: [opensearch:/usr/share/opensearch/data]
    environment:
      discovery.type: single-node
      OPENSEARCH_JAVA_OPTS: -Xms2g -Xmx2g
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"

  scheduler:
    <<: *skmt
    profiles: [cluster]
    command: [dask, scheduler, --no-dashboard]
    networks: [cluster]

  worker:
    <<: *skmt
    profiles: [cluster]
    command: [dask, worker, "tcp://scheduler:8786", --no-nanny, --no-dashboard]
    networks: [cluster]

networks:
  # Neither OpenSearch nor Dask asks for a password here, so they publish no port and have no route to other machines.
  cluster: {internal: true}

volumes:
  collection:
  opensearch:
