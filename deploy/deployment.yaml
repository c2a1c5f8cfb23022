apiVersion: apps/v1
kind: Deployment
metadata:
  name: java-lsp-mcp
spec:
  # A root has one daemon, so a group of roots has one pod, also during an update.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: java-lsp-mcp
  template:
    metadata:
      labels:
        app.kubernetes.io/name: java-lsp-mcp
    spec:
      automountServiceAccountToken: false
      # A Service of this name would otherwise set JAVA_LSP_MCP_PORT to a URL.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 70
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: server
          image: java-lsp-mcp
          args: ["serve", "--roots", "/work"]
          ports:
            - name: mcp
              containerPort: 8092
          env:
            - name: JAVA_LSP_MCP_TOKEN
              valueFrom:
                secretKeyRef:
                  name: java-lsp-mcp
                  key: token
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: SERVICE
              value: java-lsp-mcp
            - name: JAVA_LSP_MCP_ALLOWED_HOSTS
              value: $(SERVICE) $(SERVICE).$(NAMESPACE) $(SERVICE).$(NAMESPACE).svc $(SERVICE).$(NAMESPACE).svc.cluster.local
          resources:
            requests:
              cpu: "1"
              memory: 3Gi
            limits:
              cpu: "4"
              memory: 6Gi
          # The kubelet would send the pod's address as Host, which is not allowed.
          startupProbe:
            httpGet: { path: /healthz, port: mcp, httpHeaders: [{ name: Host, value: localhost }] }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /healthz, port: mcp, httpHeaders: [{ name: Host, value: localhost }] }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: mcp, httpHeaders: [{ name: Host, value: localhost }] }
            periodSeconds: 20
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: work, mountPath: /work }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: java-lsp-mcp-data
        - name: work
          persistentVolumeClaim:
            claimName: java-lsp-mcp-work
        - name: tmp
          emptyDir:
            sizeLimit: 2Gi
