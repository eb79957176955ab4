# A server, its database and a worker on one machine. docs/install.md says what to put in .env.
name: stategraph

x-stategraph: &stategraph
  build: .
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs:
    - /tmp:exec,mode=1777
    - /home/stategraph:exec,uid=10001,gid=10001,mode=0700

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: stategraph
      POSTGRES_USER: stategraph
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    healthcheck:
      # Over TCP, since the image first starts a server that has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=stategraph]
      interval: 5s
      start_period: 1m
    networks: [database]
    volumes: ["postgres:/var/lib/postgresql/data"]

  server:
    <<: *stategraph
    command: [serve, --no-worker, --no-sign-in-link]
    depends_on:
      postgres: {condition: service_healthy}
    environment:
      STATEGRAPH_DATABASE_URL: postgres://stategraph@postgres:5432/stategraph?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
      STATEGRAPH_MASTER_KEY: ${STATEGRAPH_MASTER_KEY:?make one with openssl rand -base64 32, and keep a copy}
      STATEGRAPH_WORKER_TOKEN: ${STATEGRAPH_WORKER_TOKEN:?make one with openssl rand -hex 32}
      STATEGRAPH_PUBLIC_URL: ${STATEGRAPH_PUBLIC_URL:-http://localhost:8080}
      # Passed on if they are set.
      STATEGRAPH_REPO_ALLOWLIST:
      STATEGRAPH_GITHUB_API_URL:
      STATEGRAPH_GITHUB_TOKEN:
      STATEGRAPH_GITHUB_APP_ID:
      STATEGRAPH_GITHUB_APP_KEY:
      STATEGRAPH_GITHUB_WEBHOOK_SECRET:
      STATEGRAPH_GITLAB_API_URL:
      STATEGRAPH_GITLAB_TOKEN:
      STATEGRAPH_GITLAB_WEBHOOK_SECRET:
    healthcheck:
      test: [CMD, curl, -fsS, "http://127.0.0.1:8080/readyz"]
      interval: 5s
      start_period: 10m
    networks: [default, database]
    # Plain HTTP, for a TLS proxy on this machine.
    ports: ["127.0.0.1:8080:8080"]
    stop_grace_period: 90s
    volumes: ["server:/var/lib/stategraph"]

  # It is not on the database's network, and has none of the server's secrets.
  worker:
    <<: *stategraph
    command: [worker, --server-url=http://server:8080, --stop-timeout=45m]
    depends_on:
      server: {condition: service_healthy}
    # Your cloud credentials.
    env_file: [{path: worker.env, required: false}]
    environment:
      STATEGRAPH_WORKER_TOKEN: ${STATEGRAPH_WORKER_TOKEN:?make one with openssl rand -hex 32}
    hostname: worker
    # A stop waits for running applies.
    stop_grace_period: 1h
    volumes: ["worker:/var/lib/stategraph"]

networks:
  database: {internal: true}

volumes:
  postgres:
  server:
  worker:
