# Settings go in a file named .env beside this one. See docs/operations.md.
name: hakem

x-environment: &environment
  HAKEM_URL: ${HAKEM_URL:?set it to the address that people will open}
  DATABASE_URL: postgres://hakem:${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}@postgres/hakem
  REDIS_URL: redis://:${REDIS_PASSWORD:?make one with openssl rand -hex 32}@redis/0

x-hakem: &hakem
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file:
    - path: .env
      required: false
  environment: *environment
  # The secret key, the stored files and the converted models.
  volumes: [data:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

services:
  web:
    <<: *hakem
    command: [up, --only, web, --host, 0.0.0.0]
    # For a TLS proxy on this machine.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      timeout: 10s
      start_period: 2m

  scoring:
    <<: *hakem
    command: [up, --only, scoring]

  training:
    <<: *hakem
    command: [up, --only, training]

  workers:
    <<: *hakem
    command: [up, --only, chores, files, webhooks, beat]

  # For a further GPU, copy this service and change its device.
  gpu:
    <<: *hakem
    profiles: [gpu]
    command: [up, --only, scoring]
    environment:
      <<: *environment
      HAKEM_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, device_ids: ["0"], capabilities: [gpu]}

  postgres:
    image: postgres:18
    command: [postgres, -c, max_connections=200, -c, tcp_keepalives_idle=30]
    environment:
      POSTGRES_USER: hakem
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql]
    shm_size: 256mb
    healthcheck:
      # Over TCP, which stays closed while a new database is being set up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hakem]
      interval: 5s
      start_period: 2m
    restart: unless-stopped

  # It holds only wake-ups, so it saves nothing.
  redis:
    image: redis:8
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?}", --save, ""]
    restart: unless-stopped

volumes:
  data:
  postgres:
