# Front ends, GPU workers and their scaling. PostgreSQL, the bucket, KEDA and the Secret named sprawl
# must be there already. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sprawl

resources: [namespace.yaml, api.yaml, worker.yaml, scaling.yaml, monitoring.yaml]

patches:
  - path: pod.yaml
    target: { kind: Deployment }

images:
  - name: sprawl
    newName: registry.example.com/sprawl
    newTag: 0.2.0

configMapGenerator:
  - name: sprawl
    literals:
      - SPRAWL_BLOBS=s3://your-bucket/sprawl
      - AWS_REGION=us-east-1
      - SPRAWL_JOB_TIMEOUT=10m
      - SPRAWL_LOG_FORMAT=json
