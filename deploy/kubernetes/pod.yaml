# What the front ends' and the workers' pods have in common, patched into both Deployments.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: sprawl
          image: sprawl
          envFrom:
            - configMapRef: { name: sprawl }
            - secretRef: { name: sprawl }
          env:
            # Sprawl takes the keys in this file as well as those in SPRAWL_API_KEY.
            - { name: SPRAWL_API_KEY_FILE, value: /run/sprawl/metrics-key }
          ports:
            - { name: http, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 90
          # Not /readyz, which fails with the database: restarting every pod would not bring that back.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: metrics-key, mountPath: /run/sprawl, readOnly: true }
      volumes:
        # Only scratch and cache.
        - name: data
          emptyDir: {}
        - name: metrics-key
          secret:
            secretName: sprawl
            items: [{ key: METRICS_KEY, path: metrics-key }]
