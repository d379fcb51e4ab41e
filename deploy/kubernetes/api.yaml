# The front ends: they answer requests and write formats, and need no GPU. The rest is in pod.yaml.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sprawl-api
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: sprawl
      app.kubernetes.io/component: api
  template:
    metadata:
      labels: *labels
    spec:
      terminationGracePeriodSeconds: 40
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: *labels }
      containers:
        - name: sprawl
          args: [serve, --role=api, --drain-timeout=25s]
          lifecycle:
            # This pause keeps the pod serving until the Service has stopped sending requests here.
            preStop: { exec: { command: [sleep, '5'] } }
          # Sprawl sizes its threads and its memory budget by these limits. Its cache may take 16 GiB.
          resources:
            requests: { cpu: '1', memory: 8Gi, ephemeral-storage: 20Gi }
            limits: { cpu: '4', memory: 8Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: sprawl-api
spec:
  selector:
    app.kubernetes.io/name: sprawl
    app.kubernetes.io/component: api
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sprawl-api
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: sprawl
      app.kubernetes.io/component: api
