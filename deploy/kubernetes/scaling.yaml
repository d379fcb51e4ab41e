# KEDA reads the queue from any front end's /metrics, so scaling needs no Prometheus.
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
  # The trigger that asks for more wins: a worker for every four queued jobs, or one for each running job.
  # The addresses name the namespace, since KEDA runs in another.
  triggers:
    - type: metrics-api
      name: queued
      authenticationRef: { name: sprawl-metrics }
      metadata:
        url: http://sprawl-api.sprawl.svc/metrics
        authMode: bearer
        format: prometheus
        valueLocation: sprawl_queue_depth
        targetValue: '4'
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
