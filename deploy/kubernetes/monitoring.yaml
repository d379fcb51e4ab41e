# Prometheus finds every pod's address under this name. That includes pods that are not ready, whose
# metrics show why.
apiVersion: v1
kind: Service
metadata:
  name: sprawl-pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: sprawl
  ports:
    - { name: http, port: 8080, targetPort: http }
