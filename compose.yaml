# Two replicas on one PostgreSQL. docs/gateway.md has the steps.
services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: writegate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - ledger:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, writegate]
      interval: 5s
      retries: 12

  writegate:
    build: .
    restart: unless-stopped
    command: [serve, --http, --listen, "0.0.0.0:8750"]
    environment:
      WRITEGATE_DB: postgresql://writegate@postgres/writegate
      PGPASSWORD: ${POSTGRES_PASSWORD}
      WRITEGATE_ALLOW_HOST: ${WRITEGATE_ALLOW_HOST:-localhost}
    ports:
      # For a proxy on this machine, which adds TLS.
      - 127.0.0.1:8750-8751:8750
    volumes:
      - model:/data
    deploy:
      replicas: 2
    # Longer than a shutdown waits for the calls that were begun.
    stop_grace_period: 40s
    depends_on:
      postgres:
        condition: service_healthy

volumes:
  ledger:
  model:
