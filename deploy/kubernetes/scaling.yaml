# KEDA reads the queue from any front end's /metrics and recent work from the database, so scaling needs no
# Prometheus.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: sprawl-worker
spec:
  scaleTargetRef: { name: sprawl-worker }
  minReplicaCount: 0
  maxReplicaCount: 8
  pollingInterval: 5
  cooldownPeriod: 300
  # The trigger that asks for the most workers wins. The addresses name the namespace, since KEDA runs in
  # another.
  triggers:
    # Short jobs come and go between two polls, so the triggers below may never see them. This one counts the
    # seconds for which jobs ran in the last two minutes, and asks for a worker for every 90 of them. It
    # rounds up, so that any work at all keeps one worker. The times in the table are microseconds.
    - type: postgresql
      name: recent-work
      authenticationRef: { name: sprawl-database }
      metadata:
        query: |
          WITH span AS (
            SELECT (1e6 * extract(epoch FROM now() - interval '2 minutes'))::bigint AS since,
                   (1e6 * extract(epoch FROM now()))::bigint AS until)
          SELECT ceil(coalesce(sum(coalesce(finished_at, until) - greatest(started_at, since)), 0) / 1e6)::bigint
          FROM jobs, span
          WHERE started_at IS NOT NULL AND (status = 'running' OR finished_at > since)
        targetQueryValue: '90'
    # A worker for every four queued jobs.
    - type: metrics-api
      name: queued
      authenticationRef: { name: sprawl-metrics }
      metadata:
        url: http://sprawl-api.sprawl.svc/metrics
        authMode: bearer
        format: prometheus
        valueLocation: sprawl_queue_depth
        targetValue: '4'
    # A worker for each running job.
    - type: metrics-api
      name: running
      authenticationRef: { name: sprawl-metrics }
      metadata:
        url: http://sprawl-api.sprawl.svc/metrics
        authMode: bearer
        format: prometheus
        valueLocation: sprawl_jobs_running
        targetValue: '1'
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: sprawl-metrics
spec:
  secretTargetRef:
    - { parameter: token, name: sprawl, key: METRICS_KEY }
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: sprawl-database
spec:
  secretTargetRef:
    - { parameter: connection, name: sprawl, key: SPRAWL_DATABASE }
