# The workers, one to a GPU. KEDA sets their number (scaling.yaml). The rest is in pod.yaml.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sprawl-worker
spec:
  strategy:
    # There may be no spare GPU to start a new pod on before an old one goes.
    rollingUpdate: { maxSurge: 0, maxUnavailable: 25% }
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: sprawl
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels: *labels
    spec:
      # Scaling in may pick a busy worker, so the drain outlasts SPRAWL_JOB_TIMEOUT and its job ends first.
      # An idle worker exits at once.
      terminationGracePeriodSeconds: 690
      tolerations:
        - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
      containers:
        - name: sprawl
          # With --device=gpu a pod whose card does not work fails, rather than quietly using the CPU.
          args: [serve, --role=worker, --device=gpu, --drain-timeout=11m]
          resources:
            requests: { cpu: '3', memory: 24Gi, ephemeral-storage: 10Gi }
            limits: { cpu: '8', memory: 24Gi, nvidia.com/gpu: 1 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sprawl-worker
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: sprawl
      app.kubernetes.io/component: worker
