# A name for every pod's address, by which Prometheus finds them. A pod that is not ready has most to tell.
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
