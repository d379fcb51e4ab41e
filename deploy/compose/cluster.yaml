# A whole cluster on one computer: a proxy, two front ends, workers, PostgreSQL and an S3 server.
# Choose the workers with --profile gpu or --profile cpu. See docs/deployment.md.
name: sprawl-cluster

x-settings: &settings
  SPRAWL_API_KEY: ${API_KEY:?set API_KEY, as to the output of openssl rand -hex 24}
  SPRAWL_DATABASE: postgres://sprawl@postgres/sprawl
  PGPASSWORD: ${DATABASE_PASSWORD:?set DATABASE_PASSWORD}
  SPRAWL_BLOBS: s3://sprawl/blobs
  AWS_ENDPOINT_URL: http://s3:8333
  AWS_ACCESS_KEY_ID: sprawl
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set S3_SECRET}
  SPRAWL_DRAIN_TIMEOUT: 25s

x-sprawl: &sprawl
  image: ${IMAGE:-sprawl}
  restart: unless-stopped
  environment: *settings
  stop_grace_period: 30s
  depends_on:
    postgres: { condition: service_healthy }
    bucket: { condition: service_completed_successfully }
  # This holds only scratch files and the cache. The volume has no name, so each process gets its own.
  volumes: [/data]
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

services:
  proxy:
    image: docker.io/library/nginx:stable-alpine
    restart: unless-stopped
    depends_on:
      api: { condition: service_healthy }
    ports:
      - ${LISTEN:-127.0.0.1:8080}:8080
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro

  api:
    <<: *sprawl
    command: [serve, --role=api]
    deploy: { replicas: 2 }

  # One process uses one card. For each further card, copy this service and change its number.
  worker-0:
    <<: *sprawl
    profiles: [gpu]
    command: [serve, --role=worker, --device=gpu]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, device_ids: ['0'], capabilities: [gpu] }

  cpu-worker:
    <<: *sprawl
    profiles: [cpu]
    command: [serve, --role=worker, --device=cpu]

  postgres:
    image: docker.io/library/postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sprawl
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set DATABASE_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # The check uses TCP, so that it fails while a new database is being set up over the Unix socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sprawl]
      interval: 2s
      retries: 30

  s3:
    image: &seaweedfs docker.io/chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: [mini, -dir=/data, -ip=s3, -admin.ui=false, -webdav=false]
    environment:
      AWS_ACCESS_KEY_ID: sprawl
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set S3_SECRET}
    volumes:
      - blobs:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://s3:8333/healthz']
      interval: 2s
      retries: 30

  bucket:
    image: *seaweedfs
    depends_on:
      s3: { condition: service_healthy }
    entrypoint: [sh, -c]
    command:
      - >-
        echo s3.bucket.list | weed shell -master=s3:9333 | grep -qw sprawl ||
        echo s3.bucket.create -name sprawl | weed shell -master=s3:9333

volumes:
  database:
  blobs:
