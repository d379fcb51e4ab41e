# One GPU node, with its jobs in a volume. See docs/deployment.md.
name: sprawl

services:
  sprawl:
    image: ${IMAGE:-sprawl}
    build: ../..
    restart: unless-stopped
    environment:
      SPRAWL_API_KEY: ${API_KEY:?set API_KEY, as to the output of openssl rand -hex 24}
      SPRAWL_DRAIN_TIMEOUT: 25s
    stop_grace_period: 30s
    ports:
      - ${LISTEN:-127.0.0.1:8080}:8080
    volumes:
      - data:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    # Without a GPU, remove this.
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

volumes:
  data:
